# A KubeDL PyTorchJob, which creates a missing pod again until it has finished.
#
# The controller counts the pods that exist, so a replica whose finished pod is
# gone trains again. The job has finished with the condition Succeeded or
# Failed, and cannot start again. Read in kubedl-io/kubedl at commit 114fb7a.
version: 1
owners:
  - kind: PyTorchJob.training.kubedl.io
    resource: pytorchjobs
    finishedWhen: >-
      owner.?status.?conditions.orValue([]).exists(c,
        c.type in ["Succeeded", "Failed"] && c.status == "True")
    finishedAt: >-
      owner.status.?completionTime.orValue(owner.status.conditions.filter(c,
        c.type in ["Succeeded", "Failed"] && c.status == "True")[0].lastTransitionTime)
    needsPods: untilFinished
