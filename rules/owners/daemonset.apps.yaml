# It never finishes, and replaces a pod that has ended.
version: 1
owners:
  - kind: DaemonSet.apps
    resource: daemonsets
    needsPods: never
