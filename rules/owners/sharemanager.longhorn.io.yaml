# A Longhorn ShareManager, which replaces a pod that has stopped.
#
# Its pod is the NFS server of a shared volume, and holds no result. It never
# finishes. Read in longhorn/longhorn-manager.
version: 1
owners:
  - kind: ShareManager.longhorn.io
    resource: sharemanagers
    needsPods: never
