kind: List
items:
  - metadata:
      name: shut-down
      annotations: {podsweep/expect: delete}
      creationTimestamp: &old 2026-01-01T00:00:00Z
      ownerReferences: &statefulset [{apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]
    status: {phase: Succeeded, reason: Terminated}
  - metadata:
      name: evicted
      annotations: {podsweep/expect: delete}
      creationTimestamp: *old
      ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, controller: true}]
    status: {phase: Failed, reason: Evicted}
  - metadata: {name: just-ended, annotations: {podsweep/expect: keep}, creationTimestamp: *old, ownerReferences: *statefulset}
    status: {phase: Failed, containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-09T01:00:00Z}}}]}
  - metadata: {name: serving, annotations: {podsweep/expect: keep}, creationTimestamp: *old, ownerReferences: *statefulset}
    status: {phase: Running}
  - metadata: {name: lost-node, annotations: {podsweep/expect: keep}, creationTimestamp: *old, ownerReferences: *statefulset}
    status: {phase: Unknown}
  - metadata:
      name: finalizer
      annotations: {podsweep/expect: keep, test/decision: keep}
      creationTimestamp: *old
      ownerReferences: *statefulset
      finalizers: [example.com/backup]
    status: {phase: Failed}
  - metadata:
      name: same-kind-in-another-group
      annotations: {podsweep/expect: keep}
      creationTimestamp: *old
      ownerReferences: [{apiVersion: apps.kruise.io/v1beta1, kind: StatefulSet, name: db, controller: true}]
    status: {phase: Failed}
