kind: List
items:
  # Each sign of a series, alone.
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: import-7
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2025-12-31T00:00:00Z
      uid: import-7
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-06T00:00:00Z}]}
  - metadata:
      name: import-7-pod
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2025-12-31T00:00:00Z
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: import-7, uid: import-7, controller: true}]
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-06T00:00:00Z}}}]
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: build-9fa3
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2025-12-31T00:00:00Z
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-06T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: export-xkzqt
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2025-12-31T00:00:00Z
      generateName: export-
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-06T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: queue-worker
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2025-12-31T00:00:00Z
      ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledJob, name: queue, uid: queue, controller: true}]
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-06T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: backup-manual
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2025-12-31T00:00:00Z
      ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: backup, uid: backup, controller: true}]
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-01T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: backup-last
      annotations: {podsweep/expect: keep, test/decision: keep}
      creationTimestamp: 2025-12-31T00:00:00Z
      ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: backup, uid: backup, controller: true}]
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-02T00:00:00Z}]}
  # The waits.
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: recent-1
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2025-12-31T00:00:00Z
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-08T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: failed-1
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2025-12-31T00:00:00Z
    status: {conditions: [{type: Failed, status: "True", lastTransitionTime: 2026-01-04T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: failed-2
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2025-12-31T00:00:00Z
    status: {conditions: [{type: Failed, status: "True", lastTransitionTime: 2026-01-02T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: unfinished-1
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2025-12-31T00:00:00Z
  # Lone Jobs, and names that are nearly those of a series.
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: migrate
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2025-12-31T00:00:00Z
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-02T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: migrate-failed
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2025-12-31T00:00:00Z
    status: {conditions: [{type: Failed, status: "True", lastTransitionTime: 2026-01-02T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: migrate-recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2025-12-31T00:00:00Z
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-04T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: migrate-v2
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2025-12-31T00:00:00Z
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-02T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: migrate-1.2.3
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2025-12-31T00:00:00Z
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-02T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: migrate-abc
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2025-12-31T00:00:00Z
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-02T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: migrate-2026-users
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2025-12-31T00:00:00Z
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-02T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: migrate-9fa3x
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2025-12-31T00:00:00Z
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-02T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: decade
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2025-12-31T00:00:00Z
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-02T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: other-cronjob
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2025-12-31T00:00:00Z
      ownerReferences: [{apiVersion: example.com/v1, kind: CronJob, name: other, uid: other, controller: true}]
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-02T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: other-scaledjob
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2025-12-31T00:00:00Z
      ownerReferences: [{apiVersion: example.com/v1, kind: ScaledJob, name: other, uid: other, controller: true}]
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-02T00:00:00Z}]}
  # In a series, but held by a guard.
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: helm-3
      annotations: {podsweep/expect: keep, test/decision: keep, meta.helm.sh/release-name: shop}
      creationTimestamp: 2025-12-31T00:00:00Z
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-02T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: own-ttl-1
      annotations: {podsweep/expect: keep, test/decision: keep}
      creationTimestamp: 2025-12-31T00:00:00Z
    spec: {ttlSecondsAfterFinished: 2592000}
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-02T00:00:00Z}]}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: marked-1
      annotations: {podsweep/expect: keep, test/decision: keep}
      creationTimestamp: 2025-12-31T00:00:00Z
      uid: marked-1
    status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 2026-01-06T00:00:00Z}]}
  - metadata:
      name: marked-1-pod
      annotations: {podsweep/expect: keep, podsweep/keep: "true"}
      creationTimestamp: 2025-12-31T00:00:00Z
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: marked-1, uid: marked-1, controller: true}]
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-06T00:00:00Z}}}]
