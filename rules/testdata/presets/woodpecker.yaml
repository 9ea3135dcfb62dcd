kind: List
items:
  - metadata:
      name: wp-succeeded
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T23:00:00Z
      labels: {step: build, woodpecker-ci.org/step: build}
    status: {phase: Succeeded}
  - metadata:
      name: wp-failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {step: build, woodpecker-ci.org/step: build}
    status: {phase: Failed}
  - metadata:
      name: wp-recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T00:30:00Z
      labels: {step: build, woodpecker-ci.org/step: build}
    status: {phase: Failed}
  - metadata:
      name: wp-busy
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
      labels: {step: build, woodpecker-ci.org/step: build}
    status: {phase: Running}
  - metadata:
      name: wp-running-for-days
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {step: build, woodpecker-ci.org/step: build}
    status: {phase: Running}
  - metadata:
      name: wp-owned
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {step: build, woodpecker-ci.org/step: build}
      ownerReferences: [{apiVersion: example.com/v1, kind: Simulation, name: sim, uid: sim, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: wp-older-agent
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {step: build}
    status: {phase: Succeeded}
  - metadata:
      name: wp-svc-older-agent
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {step: postgres}
    status: {phase: Running}
  - metadata:
      name: wp-cron
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {app: wordpress}
    status: {phase: Succeeded}
  - metadata:
      name: other-step
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {step: build}
    status: {phase: Succeeded}
