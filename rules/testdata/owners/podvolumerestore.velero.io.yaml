apiVersion: velero.io/v1
kind: PodVolumeRestore
resource: podvolumerestores
needsPods: untilRead
endsWithPod: true
cases:
  - name: in-progress
    status: {phase: InProgress}
  - name: canceling
    status: {phase: Canceling}
  - name: completed
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {phase: Completed, completionTimestamp: "2025-03-04T05:06:07Z"}
  - name: failed
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {phase: Failed, completionTimestamp: "2025-03-04T05:06:07Z"}
  - name: canceled
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {phase: Canceled, completionTimestamp: "2025-03-04T05:06:07Z"}
