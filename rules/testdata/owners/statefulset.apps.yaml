apiVersion: apps/v1
kind: StatefulSet
resource: statefulsets
needsPods: never
spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: worker}]}}}
cases:
  - name: no-pods-wanted
    status: {replicas: 0}
