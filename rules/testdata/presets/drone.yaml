kind: List
items:
  - metadata:
      name: succeeded
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T23:00:00Z
      labels: {io.drone: "true"}
    status: {phase: Succeeded}
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {io.drone: "true"}
    status: {phase: Failed}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T00:30:00Z
      labels: {io.drone: "true"}
    status: {phase: Failed}
  - metadata:
      name: busy
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
      labels: {io.drone: "true"}
    status: {phase: Running}
  - metadata:
      name: running-for-days
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {io.drone: "true"}
    status: {phase: Running}
  - metadata:
      name: owned
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {io.drone: "true"}
      ownerReferences: [{apiVersion: example.com/v1, kind: Simulation, name: sim, uid: sim, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: runner
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {app.kubernetes.io/name: drone-runner-kube}
    status: {phase: Failed}
