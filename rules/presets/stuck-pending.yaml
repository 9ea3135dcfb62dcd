# Pods that have a node, but cannot mount, pull or configure.
#
# It relies on the status, not on labels: the pod is Pending on a node, and no
# container is running or being retried. So a pod that waits for a node, or is
# busy with an init container, is not stuck. Two hours without progress outlast
# the slowest image pull. Other owners' pods are only reported, because a Job
# would spend a retry and a workflow would lose its step.
version: 1
rules:
  - name: stuck-pending/ownerless
    phase: Pending
    owner: none
    olderThan: 2h
    when: &stuck >-
      pod.spec.?nodeName.orValue("") != "" &&
      (pod.status.?initContainerStatuses.orValue([]) + pod.status.?containerStatuses.orValue([])).all(c,
        !has(c.state.running) &&
        c.state.?terminated.exitCode.orValue(0) == 0 &&
        c.state.?waiting.reason.orValue("") != "CrashLoopBackOff")
  - name: stuck-pending/replaceable
    phase: Pending
    ownerKind: &replacing [ReplicaSet, StatefulSet, DaemonSet]
    olderThan: 2h
    when: *stuck
  - name: stuck-pending/owned
    action: report
    phase: Pending
    olderThan: 2h
    when: *stuck
    unless:
      - owner: none
      - ownerKind: *replacing
