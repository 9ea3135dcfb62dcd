kind: List
items:
  - apiVersion: batch.volcano.sh/v1alpha1
    kind: Job
    metadata: {name: ended, uid: ended}
    status: {state: {phase: Completed, lastTransitionTime: 2026-01-08T00:00:00Z}}
  - apiVersion: batch.volcano.sh/v1alpha1
    kind: Job
    metadata: {name: live, uid: live}
    status: {state: {phase: Running, lastTransitionTime: 2026-01-08T00:00:00Z}}
  - apiVersion: batch.volcano.sh/v1alpha1
    kind: Job
    metadata: {name: replaced, uid: another}
    status: {state: {phase: Running, lastTransitionTime: 2026-01-08T00:00:00Z}}
  - metadata:
      name: succeeded
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T23:00:00Z
      ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: ended, uid: ended, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: ended, uid: ended, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: owner-gone
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: replaced, uid: replaced, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
      ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: ended, uid: ended, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: owner-still-runs
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: live, uid: live, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: owner-unreadable
      annotations: {podsweep/expect: keep, test/decision: block}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: unreadable, uid: unreadable, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: still-running
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: live, uid: live, controller: true}]
    status: {phase: Running}
  - apiVersion: batch.volcano.sh/v1alpha1
    kind: Job
    metadata: {name: aborted, uid: aborted}
    status: {state: {phase: Aborted, lastTransitionTime: 2026-01-08T00:00:00Z}}
  - metadata:
      name: can-be-resumed
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: aborted, uid: aborted, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: counted-by-an-appwrapper
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {workload.codeflare.dev/appwrapper: train}
      ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: ended, uid: ended, controller: true}]
    status: {phase: Succeeded}
