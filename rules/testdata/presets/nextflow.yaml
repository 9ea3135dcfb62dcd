kind: List
items:
  - metadata:
      name: done
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {nextflow.io/app: "nextflow"}
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-08T23:00:00Z}}}]
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {nextflow.io/app: "nextflow"}
    status:
      phase: Failed
      containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-08T23:00:00Z}}}]
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {nextflow.io/app: "nextflow"}
    status:
      phase: Failed
      containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-09T01:00:00Z}}}]
  - metadata:
      name: running
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {nextflow.io/app: "nextflow"}
    status: {phase: Running}
  - metadata:
      name: near-miss
      annotations: {podsweep/expect: keep, test/removed-by: any-producer}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {app: "nextflow"}
    status: {phase: Succeeded}
