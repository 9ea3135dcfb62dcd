# A Volcano Job, which creates a missing pod again until it has finished.
#
# The controller looks for each task's pod by name, and runs the task again if
# the pod is gone. The job has finished in the phase Completed, Failed or
# Terminated, which it never leaves. An Aborted job can be resumed. Read in
# volcano-sh/volcano at commit 08812f6.
version: 1
owners:
  - kind: Job.batch.volcano.sh
    resource: jobs
    finishedWhen: owner.?status.?state.?phase.orValue("") in ["Completed", "Failed", "Terminated"]
    finishedAt: owner.status.state.?lastTransitionTime
    needsPods: untilFinished
