kind: List
items:
  - metadata:
      name: succeeded
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-09T22:00:00Z
      labels: {runner-pod: arc-runner-x7k2p}
    status: {phase: Succeeded}
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {runner-pod: arc-runner-x7k2p}
    status: {phase: Failed}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T23:30:00Z
      labels: {runner-pod: arc-runner-x7k2p}
    status: {phase: Failed}
  - metadata:
      name: busy
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
      labels: {runner-pod: arc-runner-x7k2p}
    status: {phase: Running}
  - metadata:
      name: running-for-days
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {runner-pod: arc-runner-x7k2p}
    status: {phase: Running}
  - metadata:
      name: owned
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {runner-pod: arc-runner-x7k2p}
      ownerReferences: [{apiVersion: example.com/v1, kind: Simulation, name: sim, uid: sim, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: step-of-a-job
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T22:00:00Z
      labels: {runner-pod: arc-runner-x7k2p}
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: step, uid: step, controller: true}]
    status: {phase: Succeeded}
