# An OpenKruise BroadcastJob, which runs again on a node whose pod is gone.
#
# A finished pod is its only record that a node is done. The job has finished
# with the condition Complete or Failed. Under the completion policy Never it
# waits for new nodes, and never finishes. Read in openkruise/kruise at commit
# 08e6a5e.
version: 1
owners:
  - kind: BroadcastJob.apps.kruise.io
    resource: broadcastjobs
    finishedWhen: >-
      owner.?spec.?completionPolicy.?type.orValue("") != "Never" &&
      owner.?status.?conditions.orValue([]).exists(c,
        c.type in ["Complete", "Failed"] && c.status == "True")
    finishedAt: >-
      owner.status.?completionTime.orValue(owner.status.conditions.filter(c,
        c.type in ["Complete", "Failed"] && c.status == "True")[0].lastTransitionTime)
    needsPods: untilFinished
