kind: List
items:
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {job.runner.gitlab.com/pod: "runner-abc"}
    status:
      phase: Failed
      containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-09T22:00:00Z}}}]
  - metadata:
      name: running
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {job.runner.gitlab.com/pod: "runner-abc"}
    status: {phase: Running}
  - metadata:
      name: manager
      annotations: {podsweep/expect: keep, test/removed-by: any-producer}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {app: "gitlab-runner"}
    status: {phase: Failed}
