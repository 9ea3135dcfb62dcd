kind: List
items:
  - metadata:
      name: succeeded
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T23:00:00Z
      labels: {airbyte: job-pod}
    status: {phase: Succeeded}
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {airbyte: job-pod}
    status: {phase: Failed}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T00:30:00Z
      labels: {airbyte: job-pod}
    status: {phase: Failed}
  - metadata:
      name: busy
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
      labels: {airbyte: job-pod}
    status: {phase: Running}
  - metadata:
      name: running-for-days
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {airbyte: job-pod}
    status: {phase: Running}
  - metadata:
      name: owned
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {airbyte: job-pod}
      ownerReferences: [{apiVersion: example.com/v1, kind: Simulation, name: sim, uid: sim, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: rejected
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {airbyte: worker-pod}
    status: {phase: Failed, reason: OutOfmemory}
  - metadata:
      name: sweeper
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {airbyte: pod-sweeper}
    status: {phase: Failed}
