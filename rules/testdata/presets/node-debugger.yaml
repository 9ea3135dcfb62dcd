kind: List
items:
  - metadata:
      name: node-debugger-worker-1-abcde
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T22:00:00Z}}}]
  - metadata:
      name: node-debugger-worker-2-abcde
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
    status: {phase: Running}
  - metadata:
      name: node-debugger-xyz
      annotations: {podsweep/expect: keep, test/removed-by: dead-members}
      creationTimestamp: 2026-01-01T00:00:00Z
      ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: node-debugger, controller: true}]
    status: {phase: Failed}
