apiVersion: apps.kruise.io/v1alpha1
kind: BroadcastJob
resource: broadcastjobs
needsPods: untilFinished
cases:
  - name: running
    status: {phase: running, desired: 3, succeeded: 2}
  - name: paused
    status: {phase: paused, failed: 1}
  - name: waits-for-new-nodes
    spec: {completionPolicy: {type: Never}}
    status: {phase: running, desired: 3, succeeded: 3}
  - name: failed-under-never
    spec: {completionPolicy: {type: Never}}
    status:
      completionTime: "2025-03-04T05:06:07Z"
      conditions:
        - {type: Failed, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: complete
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    spec: {completionPolicy: {type: Always}}
    status:
      completionTime: "2025-03-04T05:06:07Z"
      conditions:
        - {type: Complete, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: failed
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      completionTime: "2025-03-04T05:06:07Z"
      conditions:
        - {type: Failed, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
