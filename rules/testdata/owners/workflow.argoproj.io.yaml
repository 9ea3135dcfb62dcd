apiVersion: argoproj.io/v1alpha1
kind: Workflow
resource: workflows
needsPods: untilFinished
cases:
  - name: pending
    status: {phase: Pending}
  - name: running
    status: {phase: Running, finishedAt: null}
  - name: collecting-artifacts
    finalizers: [workflows.argoproj.io/artifact-gc]
    status: {phase: Succeeded, finishedAt: "2025-03-04T05:06:07Z"}
  - name: collection-not-started
    finalizers: [workflows.argoproj.io/artifact-gc]
    status: {phase: Succeeded, finishedAt: "2025-03-04T05:06:07Z", artifactGCStatus: {}}
  - name: collects-on-deletion
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    finalizers: [workflows.argoproj.io/artifact-gc]
    status: {phase: Succeeded, finishedAt: "2025-03-04T05:06:07Z", artifactGCStatus: {strategiesProcessed: {OnWorkflowCompletion: true}}}
  - name: retried-after-collection
    finalizers: [workflows.argoproj.io/artifact-gc]
    status: {phase: Running, artifactGCStatus: {strategiesProcessed: {OnWorkflowCompletion: true}}}
  - name: other-finalizer
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    finalizers: [example.com/audit]
    status: {phase: Succeeded, finishedAt: "2025-03-04T05:06:07Z"}
  - name: no-time
    finished: true
    status: {phase: Failed, finishedAt: null}
  - name: succeeded
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {phase: Succeeded, startedAt: "2025-03-04T01:00:00Z", finishedAt: "2025-03-04T05:06:07Z"}
  - name: failed
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {phase: Failed, startedAt: "2025-03-04T01:00:00Z", finishedAt: "2025-03-04T05:06:07Z"}
  - name: error
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {phase: Error, startedAt: "2025-03-04T01:00:00Z", finishedAt: "2025-03-04T05:06:07Z"}
