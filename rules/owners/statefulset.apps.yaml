# A StatefulSet, which replaces a finished pod under the same name.
#
# It reads no result from the pod, and cannot make the new one until the old one
# is gone. It never finishes. Checked against Kubernetes' API apps/v1.
version: 1
owners:
  - kind: StatefulSet.apps
    resource: statefulsets
    needsPods: never
