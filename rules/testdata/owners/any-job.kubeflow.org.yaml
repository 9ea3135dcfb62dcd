apiVersion: kubeflow.org/v1
kind: MXJob
resource: mxjobs
needsPods: untilFinished
cases:
  - name: looks-finished
    status:
      completionTime: "2025-03-04T05:06:07Z"
      conditions:
        - {type: Succeeded, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
