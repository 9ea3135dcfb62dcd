apiVersion: sparkoperator.k8s.io/v1beta2
kind: SparkApplication
resource: sparkapplications
needsPods: untilRead
endsWithPod: true
cases:
  - name: running
    status: {applicationState: {state: RUNNING}, terminationTime: null}
  - name: succeeding
    status: {applicationState: {state: SUCCEEDING}, terminationTime: "2025-03-04T05:06:07Z"}
  - name: failing
    status: {applicationState: {state: FAILING}, terminationTime: "2025-03-04T05:06:07Z"}
  - name: submission-failed
    status: {applicationState: {state: SUBMISSION_FAILED}, terminationTime: "2025-03-04T05:06:07Z"}
  - name: pending-rerun
    status: {applicationState: {state: PENDING_RERUN}, terminationTime: "2025-03-04T05:06:07Z"}
  - name: completed
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {applicationState: {state: COMPLETED}, terminationTime: "2025-03-04T05:06:07Z"}
  - name: failed
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {applicationState: {state: FAILED}, terminationTime: "2025-03-04T05:06:07Z"}
