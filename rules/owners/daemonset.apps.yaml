# A DaemonSet, which replaces a finished pod on the same node.
#
# It reads no result from the pod. It never finishes. Checked against
# Kubernetes' API apps/v1.
version: 1
owners:
  - kind: DaemonSet.apps
    resource: daemonsets
    needsPods: never
