apiVersion: core.strimzi.io/v1beta2
kind: StrimziPodSet
resource: strimzipodsets
needsPods: never
cases:
  - name: in-service
    status: {pods: 3, readyPods: 3}
