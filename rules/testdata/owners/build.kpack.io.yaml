apiVersion: kpack.io/v1alpha2
kind: Build
resource: builds
needsPods: untilRead
endsWithPod: true
cases:
  - name: running
    status:
      conditions:
        - {type: Succeeded, status: "Unknown", lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: succeeded
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      conditions:
        - {type: Succeeded, status: "True", lastTransitionTime: "2025-03-04T05:06:07Z"}
  - name: failed
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      conditions:
        - {type: Succeeded, status: "False", lastTransitionTime: "2025-03-04T05:06:07Z"}
