apiVersion: training.kubedl.io/v1alpha1
kind: MPIJob
resource: mpijobs
needsPods: untilFinished
cases:
  - name: running
    status:
      conditions:
        - {type: Created, status: "True", lastTransitionTime: "2025-03-04T01:00:00Z"}
        - {type: Running, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: restarting
    status:
      conditions:
        - {type: Restarting, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
        - {type: Failed, status: "False", lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: succeeded
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      completionTime: "2025-03-04T05:06:07Z"
      conditions:
        - {type: Running, status: "False", lastTransitionTime: "2025-03-04T01:00:00Z"}
        - {type: Succeeded, status: "True", lastTransitionTime: "2025-03-04T05:06:09Z"}
  - name: failed-with-no-completion-time
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      conditions:
        - {type: Created, status: "True", lastTransitionTime: "2025-03-04T01:00:00Z"}
        - {type: Failed, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
