apiVersion: kubeflow.org/v2beta1
kind: MPIJob
resource: mpijobs
needsPods: untilFinished
cases:
  - name: suspended
    status:
      conditions:
        - {type: Running, status: "False", lastTransitionTime: "2025-03-04T05:06:07Z"}
        - {type: Suspended, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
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
  - name: queued-again
    status:
      conditions:
        - {type: Failed, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: evicted-and-not-complete
    status:
      conditions:
        - {type: Failed, status: "True", reason: MPIJobEvicted, lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: evicted
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      completionTime: "2025-03-04T05:06:07Z"
      conditions:
        - {type: Failed, status: "True", reason: MPIJobEvicted, lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: succeeded-after-eviction
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      completionTime: "2025-03-04T05:06:07Z"
      conditions:
        - {type: Failed, status: "True", reason: MPIJobEvicted, lastTransitionTime: "2025-03-04T01:00:00Z"}
        - {type: Succeeded, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: failed
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      completionTime: "2025-03-04T05:06:07Z"
      conditions:
        - {type: Failed, status: "True", reason: MPIJobFailed, lastTransitionTime: "2025-03-04T05:06:07Z"}
