# A Kubernetes Job, which protects the pods that it needs with a finalizer.
#
# The Job controller takes its finalizer off a pod once it has counted the
# result, and another guard waits for that. A Job has finished with the
# condition Complete or Failed, and cannot start again. The time is that of the
# condition, because a failed Job has no completionTime. Checked against
# Kubernetes' API batch/v1.
version: 1
owners:
  - kind: Job.batch
    resource: jobs
    finishedWhen: >-
      owner.?status.?conditions.orValue([]).exists(c,
        c.type in ["Complete", "Failed"] && c.status == "True")
    finishedAt: >-
      owner.status.conditions.filter(c,
        c.type in ["Complete", "Failed"] && c.status == "True")[0].lastTransitionTime
    needsPods: never
