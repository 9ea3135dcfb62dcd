# A RayCluster, which replaces its finished pods.
#
# The operator deletes a head or worker pod that has finished, and keeps no
# result in it. A cluster never finishes. Read in ray-project/kuberay, for the
# API v1.
version: 1
owners:
  - kind: RayCluster.ray.io
    resource: rayclusters
    needsPods: never
