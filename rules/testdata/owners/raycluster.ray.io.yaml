apiVersion: ray.io/v1
kind: RayCluster
resource: rayclusters
needsPods: never
cases:
  - name: in-service
    status: {state: ready}
