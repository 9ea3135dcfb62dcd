kind: List
items:
  - apiVersion: flyte.lyft.com/v1alpha1
    kind: FlyteWorkflow
    metadata: {name: ended, uid: ended}
    status: {phase: 3, stoppedAt: 2026-01-08T00:00:00Z}
  - apiVersion: flyte.lyft.com/v1alpha1
    kind: FlyteWorkflow
    metadata: {name: live, uid: live}
    status: {phase: 1}
  - apiVersion: flyte.lyft.com/v1alpha1
    kind: FlyteWorkflow
    metadata: {name: replaced, uid: another}
    status: {phase: 1}
  - metadata:
      name: succeeded
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T23:00:00Z
      ownerReferences: [{apiVersion: flyte.lyft.com/v1alpha1, kind: flyteworkflow, name: ended, uid: ended, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: flyte.lyft.com/v1alpha1, kind: flyteworkflow, name: ended, uid: ended, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: owner-gone
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: flyte.lyft.com/v1alpha1, kind: flyteworkflow, name: replaced, uid: replaced, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
      ownerReferences: [{apiVersion: flyte.lyft.com/v1alpha1, kind: flyteworkflow, name: ended, uid: ended, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: owner-still-runs
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: flyte.lyft.com/v1alpha1, kind: flyteworkflow, name: live, uid: live, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: owner-unreadable
      annotations: {podsweep/expect: keep, test/decision: block}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: flyte.lyft.com/v1alpha1, kind: flyteworkflow, name: unreadable, uid: unreadable, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: still-running
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: flyte.lyft.com/v1alpha1, kind: flyteworkflow, name: live, uid: live, controller: true}]
    status: {phase: Running}
  - metadata:
      name: finalizer
      annotations: {podsweep/expect: keep, test/decision: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      finalizers: [flyte/flytek8s]
      ownerReferences: [{apiVersion: flyte.lyft.com/v1alpha1, kind: flyteworkflow, name: ended, uid: ended, controller: true}]
    status: {phase: Succeeded}
