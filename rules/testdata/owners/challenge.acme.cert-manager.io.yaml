apiVersion: acme.cert-manager.io/v1
kind: Challenge
resource: challenges
needsPods: never
cases:
  - name: in-service
    status: {state: pending}
