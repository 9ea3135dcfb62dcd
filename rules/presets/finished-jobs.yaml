# Finished Jobs that come in a series, with their pods.
#
# Those are the Jobs that pile up: a CronJob's, a KEDA ScaledJob's, one with a
# generateName, and one whose name ends in a dash and then a number or four or
# more hex digits. A success stays three days, and a failure a week.
#
# Any other finished Job is only reported. A lone Job is often a migration that
# something still looks for. The guards for Jobs apply as to any rule, so a Job
# that an operator or a tool would run again stays, whatever its name.
version: 1
rules:
  - name: finished-jobs/succeeded
    kind: Job
    phase: Succeeded
    olderThan: 3d
    when: &inSeries >-
      job.metadata.?generateName.orValue("") != "" ||
      job.metadata.name.matches("-([0-9]+|[0-9a-f]{4,})$") ||
      job.metadata.?ownerReferences.orValue([]).exists(owner,
      owner.kind == "CronJob" && owner.apiVersion.startsWith("batch/") ||
      owner.kind == "ScaledJob" && owner.apiVersion.startsWith("keda.sh/"))
  - name: finished-jobs/failed
    kind: Job
    phase: Failed
    olderThan: 7d
    when: *inSeries
  - name: finished-jobs/lone
    kind: Job
    action: report
    phase: [Succeeded, Failed]
    olderThan: 7d
    unless: {when: *inSeries}
