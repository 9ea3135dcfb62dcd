kind: List
items:
  - apiVersion: argoproj.io/v1alpha1
    kind: Workflow
    metadata: {name: ended, uid: ended}
    status: {phase: Failed, finishedAt: 2026-01-08T00:00:00Z}
  - apiVersion: argoproj.io/v1alpha1
    kind: Workflow
    metadata: {name: live, uid: live}
    status: {phase: Running}
  - apiVersion: argoproj.io/v1alpha1
    kind: Workflow
    metadata: {name: replaced, uid: another}
    status: {phase: Running}
  - metadata:
      name: succeeded
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T23:00:00Z
      labels: {workflows.argoproj.io/workflow: etl, workflows.argoproj.io/completed: "false"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: ended, uid: ended, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {workflows.argoproj.io/workflow: etl, workflows.argoproj.io/completed: "false"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: ended, uid: ended, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: owner-gone
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {workflows.argoproj.io/workflow: etl, workflows.argoproj.io/completed: "false"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: replaced, uid: replaced, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
      labels: {workflows.argoproj.io/workflow: etl, workflows.argoproj.io/completed: "false"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: ended, uid: ended, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: owner-still-runs
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {workflows.argoproj.io/workflow: etl, workflows.argoproj.io/completed: "false"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: live, uid: live, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: owner-unreadable
      annotations: {podsweep/expect: keep, test/decision: block}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {workflows.argoproj.io/workflow: etl, workflows.argoproj.io/completed: "false"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: unreadable, uid: unreadable, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: still-running
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {workflows.argoproj.io/workflow: etl, workflows.argoproj.io/completed: "false"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: live, uid: live, controller: true}]
    status: {phase: Running}
  - metadata:
      name: no-label-at-all
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: ended, uid: ended, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: labelled
      annotations: {podsweep/expect: keep, test/removed-by: argo}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {workflows.argoproj.io/workflow: etl, workflows.argoproj.io/completed: "true"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: ended, uid: ended, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: artifact-gc
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {workflows.argoproj.io/workflow: etl, workflows.argoproj.io/completed: "false", workflows.argoproj.io/component: artifact-gc}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: ended, uid: ended, controller: true}]
    status: {phase: Succeeded}
