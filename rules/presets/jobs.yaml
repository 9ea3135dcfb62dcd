# Finished pods of Kubernetes Jobs, such as those of Prefect, Dagster and Buildkite.
#
# It relies on the owner, not on labels: a Job of the group batch, which leaves
# out Volcano's kind of the same name. The Job keeps a finalizer on a pod until
# it has counted it, and podsweep waits for that, so the work does not run
# again. A day leaves time to read the logs. An AppWrapper counts the pods
# that have its label, and resets its workload if one is missing, so those stay.
version: 1
rules:
  - name: jobs/finished
    phase: [Succeeded, Failed]
    labels: "!workload.codeflare.dev/appwrapper"
    ownerKind: Job.batch
    olderThan: 24h
