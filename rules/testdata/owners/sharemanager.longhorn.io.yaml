apiVersion: longhorn.io/v1beta2
kind: ShareManager
resource: sharemanagers
needsPods: never
cases:
  - name: in-service
    status: {state: stopped}
