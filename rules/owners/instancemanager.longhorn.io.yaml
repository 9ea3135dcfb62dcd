# A Longhorn InstanceManager, which replaces a pod that has stopped.
#
# Its pod is a server for volumes' engines and replicas, and holds no result. It
# never finishes. Read in longhorn/longhorn-manager.
version: 1
owners:
  - kind: InstanceManager.longhorn.io
    resource: instancemanagers
    needsPods: never
