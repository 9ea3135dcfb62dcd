apiVersion: build.openshift.io/v1
kind: Build
resource: builds
needsPods: untilRead
endsWithPod: true
cases:
  - name: running
    status: {phase: Running}
  - name: being-cancelled
    status: {phase: Running, cancelled: true}
  - name: complete-but-unread
    status: {phase: Complete}
  - name: complete
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {phase: Complete, completionTimestamp: "2025-03-04T05:06:07Z"}
  - name: failed
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {phase: Failed, completionTimestamp: "2025-03-04T05:06:07Z"}
  - name: error
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {phase: Error, completionTimestamp: "2025-03-04T05:06:07Z"}
  - name: cancelled
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {phase: Cancelled, completionTimestamp: "2025-03-04T05:06:07Z"}
