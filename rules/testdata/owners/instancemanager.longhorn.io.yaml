apiVersion: longhorn.io/v1beta2
kind: InstanceManager
resource: instancemanagers
needsPods: never
cases:
  - name: in-service
    status: {currentState: error}
