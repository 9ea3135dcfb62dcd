kind: List
items:
  - metadata:
      name: succeeded
      annotations: {podsweep/expect: delete, job.runner.gitlab.com/id: "1873"}
      creationTimestamp: 2026-01-09T22:00:00Z
      labels: {pod: runner-abc-project-1-concurrent-0}
    status: {phase: Succeeded}
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete, job.runner.gitlab.com/id: "1873"}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {pod: runner-abc-project-1-concurrent-0}
    status: {phase: Failed}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep, job.runner.gitlab.com/id: "1873"}
      creationTimestamp: 2026-01-09T23:30:00Z
      labels: {pod: runner-abc-project-1-concurrent-0}
    status: {phase: Failed}
  - metadata:
      name: busy
      annotations: {podsweep/expect: keep, job.runner.gitlab.com/id: "1873"}
      creationTimestamp: 2026-01-09T01:00:00Z
      labels: {pod: runner-abc-project-1-concurrent-0}
    status: {phase: Running}
  - metadata:
      name: running-for-days
      annotations: {podsweep/expect: keep, test/decision: report, job.runner.gitlab.com/id: "1873"}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {pod: runner-abc-project-1-concurrent-0}
    status: {phase: Running}
  - metadata:
      name: runner-dfad5df5-project-3046-concurrent-0v9nvx
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-09T22:00:00Z
    status: {phase: Failed}
  - metadata:
      name: runner-dfad5df5-project-3046-concurrent-1whw8b
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
    status: {phase: Running}
  - metadata:
      name: runner-manager
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {app: gitlab-runner}
    status: {phase: Failed}
