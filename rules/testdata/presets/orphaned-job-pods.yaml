kind: List
items:
  - metadata:
      name: succeeded
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T23:00:00Z
      labels: {job-name: pi, controller-uid: f612c91b}
    status: {phase: Succeeded}
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {job-name: pi, controller-uid: f612c91b}
    status: {phase: Failed}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T00:30:00Z
      labels: {job-name: pi, controller-uid: f612c91b}
    status: {phase: Failed}
  - metadata:
      name: busy
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
      labels: {job-name: pi, controller-uid: f612c91b}
    status: {phase: Running}
  - metadata:
      name: running-for-days
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {job-name: pi, controller-uid: f612c91b}
    status: {phase: Running}
  - metadata:
      name: owned
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {job-name: pi, controller-uid: f612c91b}
      ownerReferences: [{apiVersion: example.com/v1, kind: Simulation, name: sim, uid: sim, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: both-forms
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {job-name: pi, controller-uid: f612c91b, batch.kubernetes.io/job-name: pi, batch.kubernetes.io/controller-uid: f612c91b}
    status: {phase: Succeeded}
  - metadata:
      name: prefixed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {batch.kubernetes.io/job-name: pi, batch.kubernetes.io/controller-uid: f612c91b}
    status: {phase: Succeeded}
  - metadata:
      name: prefixed-running
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {batch.kubernetes.io/job-name: pi, batch.kubernetes.io/controller-uid: f612c91b}
    status: {phase: Running}
  - metadata:
      name: job-name-alone
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {job-name: pi}
    status: {phase: Succeeded}
  - metadata:
      name: still-tracked
      annotations: {podsweep/expect: keep, test/decision: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {job-name: pi, controller-uid: f612c91b}
      finalizers: [batch.kubernetes.io/job-tracking]
    status: {phase: Succeeded}
  - metadata:
      name: job-exists
      annotations: {podsweep/expect: keep, test/removed-by: jobs}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {job-name: pi, controller-uid: f612c91b}
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: pi, uid: pi, controller: true}]
    status: {phase: Succeeded}
