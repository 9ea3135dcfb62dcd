# Pods that have waited a day for a node.
#
# It relies on the spec, not on a reason, because a pod whose scheduler does
# not exist has no condition at all. A pod behind a scheduling gate is queued
# on purpose, and is left out. It only reports: the pod may be waiting its
# turn, and a replacement would wait just as long.
version: 1
rules:
  - name: unschedulable/no-node
    action: report
    phase: Pending
    when: >-
      pod.spec.?nodeName.orValue("") == "" && size(pod.spec.?schedulingGates.orValue([])) == 0
    olderThan: 24h
