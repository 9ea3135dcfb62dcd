# A Longhorn BackingImageManager, which replaces a pod that has stopped.
#
# Its pod is a server for the images on one disk, and holds no result. It never
# finishes. Read in longhorn/longhorn-manager.
version: 1
owners:
  - kind: BackingImageManager.longhorn.io
    resource: backingimagemanagers
    needsPods: never
