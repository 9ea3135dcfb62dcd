apiVersion: batch.volcano.sh/v1alpha1
kind: HyperJob
resource: hyperjobs
needsPods: untilFinished
cases:
  - name: looks-finished
    status: {state: {phase: Completed, lastTransitionTime: "2025-03-04T05:06:07Z"}}
