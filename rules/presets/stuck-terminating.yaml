# Pods that are still terminating long after their grace period.
#
# It relies on deletionTimestamp, which already includes the grace period. It
# only reports: the cause is a finalizer or an unreachable node, and forcing
# such a pod is safe only for someone who knows which.
version: 1
rules:
  - name: stuck-terminating/overdue
    action: report
    terminating: true
    olderThan: 1h
