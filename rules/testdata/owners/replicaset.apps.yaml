apiVersion: apps/v1
kind: ReplicaSet
resource: replicasets
needsPods: never
spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: worker}]}}}
cases:
  - name: no-pods-wanted
    status: {replicas: 0}
