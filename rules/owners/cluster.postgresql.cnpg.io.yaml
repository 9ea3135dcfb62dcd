# A CloudNativePG Cluster, which replaces its finished pods.
#
# The operator deletes an instance's pod that has finished; the data is in the
# volume claims. Work that runs once belongs to a Job. A cluster never finishes.
# Read in cloudnative-pg/cloudnative-pg, for the API v1.
version: 1
owners:
  - kind: Cluster.postgresql.cnpg.io
    resource: clusters
    needsPods: never
