# Evicted, rejected and shut-down replicas that have been replaced.
#
# It relies on the owner, not on labels or reasons, which vary or are absent.
# A ReplicaSet or ReplicationController replaces a pod as soon as it has
# finished, whether as Failed or as Succeeded, and never looks at it again. A
# day leaves time to see why it died.
version: 1
rules:
  - name: dead-replicas/finished
    phase: [Succeeded, Failed]
    ownerKind: [ReplicaSet, ReplicationController]
    olderThan: 24h
