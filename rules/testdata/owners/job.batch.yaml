apiVersion: batch/v1
kind: Job
resource: jobs
needsPods: never
spec: {template: {metadata: {labels: {app: a}}, spec: {restartPolicy: Never, containers: [{name: main, image: worker}]}}}
cases:
  - name: running
    status: {active: 1, startTime: "2025-03-04T01:00:00Z"}
  - name: suspended
    status:
      conditions:
        - {type: Suspended, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: about-to-fail
    status:
      startTime: "2025-03-04T01:00:00Z"
      conditions:
        - {type: FailureTarget, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: about-to-complete
    status:
      startTime: "2025-03-04T01:00:00Z"
      conditions:
        - {type: SuccessCriteriaMet, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: complete
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      startTime: "2025-03-04T01:00:00Z"
      completionTime: "2025-03-04T05:06:07Z"
      conditions:
        - {type: SuccessCriteriaMet, status: "True", lastTransitionTime: "2025-03-04T01:00:00Z"}
        - {type: Complete, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: failed
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      startTime: "2025-03-04T01:00:00Z"
      conditions:
        - {type: FailureTarget, status: "True", lastTransitionTime: "2025-03-04T01:00:00Z"}
        - {type: Failed, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
