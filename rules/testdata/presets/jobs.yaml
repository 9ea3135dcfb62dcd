kind: List
items:
  - metadata:
      name: counted
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: x, controller: true}]
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-08T23:00:00Z}}}]
  - metadata:
      name: uncounted
      annotations: {podsweep/expect: keep, test/decision: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: x, controller: true}]
      finalizers: [batch.kubernetes.io/job-tracking]
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-08T23:00:00Z}}}]
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: x, controller: true}]
    status:
      phase: Failed
      containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-09T22:00:00Z}}}]
  - metadata:
      name: volcano
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      ownerReferences: [{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, name: x, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: appwrapper
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {workload.codeflare.dev/appwrapper: "train"}
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: x, controller: true}]
    status: {phase: Succeeded}
