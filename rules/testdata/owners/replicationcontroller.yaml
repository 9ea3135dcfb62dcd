apiVersion: v1
kind: ReplicationController
resource: replicationcontrollers
needsPods: untilRead
exceptsPlainPods: true
spec: {template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: worker}]}}}
cases:
  - name: no-pods-wanted
    status: {replicas: 0}
