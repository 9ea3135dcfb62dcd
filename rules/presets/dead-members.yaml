# Evicted, rejected and shut-down pods of StatefulSets and DaemonSets.
#
# It relies on the owner, not on labels or reasons. These controllers normally
# delete a finished pod themselves and start another. Older ones overlook a pod
# that ended as Succeeded, as after a node's shutdown, and it then holds its
# ordinal or its node's place until it is gone. None of its containers runs, so
# the replacement cannot meet it, and a StatefulSet's claims stay. A day leaves
# time to see why it died.
version: 1
rules:
  - name: dead-members/finished
    phase: [Succeeded, Failed]
    ownerKind: [StatefulSet, DaemonSet]
    olderThan: 24h
