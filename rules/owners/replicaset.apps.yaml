# It never finishes, and replaces a pod that has ended.
version: 1
owners:
  - kind: ReplicaSet.apps
    resource: replicasets
    needsPods: never
