# A ReplicationController, which replaces a finished pod and does not read it again.
#
# It counts only the pods that have not finished. It never finishes. Checked
# against Kubernetes' API v1.
version: 1
owners:
  - kind: ReplicationController
    resource: replicationcontrollers
    needsPods: never
