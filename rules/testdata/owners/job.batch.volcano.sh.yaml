apiVersion: batch.volcano.sh/v1alpha1
kind: Job
resource: jobs
needsPods: untilFinished
cases:
  - name: running
    status: {state: {phase: Running, lastTransitionTime: "2025-03-04T05:06:07Z"}}
  - name: restarting
    status: {state: {phase: Restarting, lastTransitionTime: "2025-03-04T05:06:07Z"}}
  - name: completing
    status: {state: {phase: Completing, lastTransitionTime: "2025-03-04T05:06:07Z"}}
  - name: terminating
    status: {state: {phase: Terminating, lastTransitionTime: "2025-03-04T05:06:07Z"}}
  - name: aborted
    status: {state: {phase: Aborted, lastTransitionTime: "2025-03-04T05:06:07Z"}}
  - name: completed
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {state: {phase: Completed, lastTransitionTime: "2025-03-04T05:06:07Z"}}
  - name: failed
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {state: {phase: Failed, lastTransitionTime: "2025-03-04T05:06:07Z"}}
  - name: terminated
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {state: {phase: Terminated, lastTransitionTime: "2025-03-04T05:06:07Z"}}
