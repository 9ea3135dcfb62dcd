# Finished pods of Volcano jobs that have ended.
#
# It relies on the owner, not on labels. Volcano counts a job's pods to learn
# its progress, and runs a missing one again, so the job itself must have ended
# or be gone. An aborted job can be resumed, and keeps its pods. A day leaves
# time to read the logs.
#
# A pod with an AppWrapper's label is left alone, because the AppWrapper counts
# its pods and restarts the workload if one is missing.
version: 1
rules:
  - name: volcano/finished
    phase: [Succeeded, Failed]
    labels: "!workload.codeflare.dev/appwrapper"
    ownerKind: Job.batch.volcano.sh
    owner: [finished, gone]
    olderThan: 24h
