# A Tekton TaskRun, which runs again if its pod goes before it is read.
#
# The controller copies the steps' results from the pod, and creates the pod
# again if it is missing. A TaskRun has finished when its condition Succeeded is
# True or False. One that will be retried shows Unknown, so the pod of an earlier
# attempt stays until the last attempt has ended. Read in tektoncd/pipeline, in
# the controller for the API v1.
version: 1
owners:
  - kind: TaskRun.tekton.dev
    resource: taskruns
    finishedWhen: >-
      owner.?status.?conditions.orValue([]).exists(c,
        c.type == "Succeeded" && c.status in ["True", "False"])
    finishedAt: >-
      owner.status.?completionTime.orValue(owner.status.conditions.filter(c,
        c.type == "Succeeded" && c.status in ["True", "False"])[0].lastTransitionTime)
    needsPods: untilRead
    endsWithPod: true
