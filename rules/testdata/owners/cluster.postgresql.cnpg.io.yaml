apiVersion: postgresql.cnpg.io/v1
kind: Cluster
resource: clusters
needsPods: never
cases:
  - name: in-service
    status: {phase: Cluster in healthy state}
