apiVersion: tekton.dev/v1
kind: TaskRun
resource: taskruns
needsPods: untilRead
endsWithPod: true
cases:
  - name: running
    status:
      conditions:
        - {type: Succeeded, status: "Unknown", lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: to-be-retried
    status:
      conditions:
        - {type: Succeeded, status: "Unknown", reason: ToBeRetried, lastTransitionTime: "2025-03-04T05:06:07Z"}
      retriesStatus: [{conditions: [{type: Succeeded, status: "False", lastTransitionTime: "2025-03-04T05:06:07Z"}]}]
  - name: succeeded
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      completionTime: "2025-03-04T05:06:07Z"
      conditions:
        - {type: Succeeded, status: "True", lastTransitionTime: "2025-03-04T05:06:09Z"}
  - name: cancelled
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      completionTime: "2025-03-04T05:06:07Z"
      conditions:
        - {type: Succeeded, status: "False", reason: TaskRunCancelled, lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: failed-with-no-completion-time
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      conditions:
        - {type: Succeeded, status: "False", lastTransitionTime: "2025-03-04T05:06:07Z"}
