# It never finishes, and replaces a pod that has ended.
version: 1
owners:
  - kind: StatefulSet.apps
    resource: statefulsets
    needsPods: never
