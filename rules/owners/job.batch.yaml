# Its finalizer holds a pod until the Job has counted it.
version: 1
owners:
  - kind: Job.batch
    resource: jobs
    needsPods: never
    finishedWhen: >-
      owner.?status.?conditions.orValue([]).exists(c, c.type in ["Complete", "Failed"] && c.status == "True")
    finishedAt: >-
      owner.status.conditions.filter(c, c.type in ["Complete", "Failed"] && c.status == "True")[0].lastTransitionTime
