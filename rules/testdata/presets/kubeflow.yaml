kind: List
items:
  - apiVersion: kubeflow.org/v1
    kind: TFJob
    metadata: {name: ended, uid: ended}
    status: {conditions: [{type: Succeeded, status: "True", lastTransitionTime: 2026-01-08T00:00:00Z}], completionTime: 2026-01-08T00:00:00Z}
  - apiVersion: kubeflow.org/v1
    kind: TFJob
    metadata: {name: live, uid: live}
    status: {conditions: [{type: Running, status: "True", lastTransitionTime: 2026-01-08T00:00:00Z}]}
  - apiVersion: kubeflow.org/v1
    kind: TFJob
    metadata: {name: replaced, uid: another}
    status: {conditions: [{type: Running, status: "True", lastTransitionTime: 2026-01-08T00:00:00Z}]}
  - metadata:
      name: succeeded
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T23:00:00Z
      ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: ended, uid: ended, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: ended, uid: ended, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: owner-gone
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: replaced, uid: replaced, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
      ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: ended, uid: ended, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: owner-still-runs
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: live, uid: live, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: owner-unreadable
      annotations: {podsweep/expect: keep, test/decision: block}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: unreadable, uid: unreadable, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: still-running
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: live, uid: live, controller: true}]
    status: {phase: Running}
  - apiVersion: kubeflow.org/v1
    kind: PyTorchJob
    metadata: {name: pytorchjob, uid: pytorchjob}
    status: {conditions: [{type: Failed, status: "True", lastTransitionTime: 2026-01-08T00:00:00Z}], completionTime: 2026-01-08T00:00:00Z}
  - metadata:
      name: pytorchjob-worker
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubeflow.org/v1, kind: PyTorchJob, name: pytorchjob, uid: pytorchjob, controller: true}]
    status: {phase: Failed}
  - apiVersion: kubeflow.org/v1
    kind: XGBoostJob
    metadata: {name: xgboostjob, uid: xgboostjob}
    status: {conditions: [{type: Failed, status: "True", lastTransitionTime: 2026-01-08T00:00:00Z}], completionTime: 2026-01-08T00:00:00Z}
  - metadata:
      name: xgboostjob-worker
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubeflow.org/v1, kind: XGBoostJob, name: xgboostjob, uid: xgboostjob, controller: true}]
    status: {phase: Failed}
  - apiVersion: kubeflow.org/v1
    kind: PaddleJob
    metadata: {name: paddlejob, uid: paddlejob}
    status: {conditions: [{type: Failed, status: "True", lastTransitionTime: 2026-01-08T00:00:00Z}], completionTime: 2026-01-08T00:00:00Z}
  - metadata:
      name: paddlejob-worker
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubeflow.org/v1, kind: PaddleJob, name: paddlejob, uid: paddlejob, controller: true}]
    status: {phase: Failed}
  - apiVersion: kubeflow.org/v1
    kind: JAXJob
    metadata: {name: jaxjob, uid: jaxjob}
    status: {conditions: [{type: Failed, status: "True", lastTransitionTime: 2026-01-08T00:00:00Z}], completionTime: 2026-01-08T00:00:00Z}
  - metadata:
      name: jaxjob-worker
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubeflow.org/v1, kind: JAXJob, name: jaxjob, uid: jaxjob, controller: true}]
    status: {phase: Failed}
  - apiVersion: kubeflow.org/v1
    kind: MPIJob
    metadata: {name: mpijob, uid: mpijob}
    status: {conditions: [{type: Failed, status: "True", lastTransitionTime: 2026-01-08T00:00:00Z}], completionTime: 2026-01-08T00:00:00Z}
  - metadata:
      name: mpijob-worker
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubeflow.org/v1, kind: MPIJob, name: mpijob, uid: mpijob, controller: true}]
    status: {phase: Failed}
  - apiVersion: kubeflow.org/v2beta1
    kind: MPIJob
    metadata: {name: queued-again, uid: queued-again}
    status: {conditions: [{type: Failed, status: "True", lastTransitionTime: 2026-01-08T00:00:00Z}]}
  - metadata:
      name: evicted-mpi-worker
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubeflow.org/v2beta1, kind: MPIJob, name: queued-again, uid: queued-again, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: counted-by-an-appwrapper
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {workload.codeflare.dev/appwrapper: train}
      ownerReferences: [{apiVersion: kubeflow.org/v1, kind: TFJob, name: ended, uid: ended, controller: true}]
    status: {phase: Succeeded}
