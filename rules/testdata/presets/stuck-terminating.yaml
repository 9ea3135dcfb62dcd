kind: List
items:
  - metadata:
      name: lost-node
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-01T00:00:00Z
      deletionTimestamp: 2026-01-09T22:00:00Z
    status: {phase: Running}
  - metadata:
      name: finalizer
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-01T00:00:00Z
      deletionTimestamp: 2026-01-09T22:00:00Z
      finalizers: [example.com/a]
    status:
      phase: Failed
      containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-09T00:00:00Z}}}]
  - metadata:
      name: long-grace
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      deletionTimestamp: 2026-01-10T01:00:00Z
    status: {phase: Running}
  - metadata:
      name: live
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
    status: {phase: Running}
