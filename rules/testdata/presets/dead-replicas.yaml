kind: List
items:
  - metadata:
      name: evicted
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T23:00:00Z
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: x, controller: true}]
    status: {phase: Failed, reason: Evicted}
  - metadata:
      name: no-reason
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T23:00:00Z
      ownerReferences: [{apiVersion: v1, kind: ReplicationController, name: x, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: shut-down
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: x, controller: true}]
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-08T23:00:00Z}}}]
  - metadata:
      name: just-evicted
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: x, controller: true}]
      managedFields: [{manager: kubelet, subresource: status, time: 2026-01-09T23:59:00Z}]
    status: {phase: Failed, reason: Evicted}
  - metadata:
      name: serving
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: x, controller: true}]
    status: {phase: Running}
  - metadata:
      name: stateful
      annotations: {podsweep/expect: keep, test/removed-by: dead-members}
      creationTimestamp: 2026-01-01T00:00:00Z
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: x, controller: true}]
    status: {phase: Failed}
