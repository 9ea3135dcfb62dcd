# A Kubeflow XGBoostJob, which creates a missing pod again until it has finished.
#
# The operator counts the pods that exist, so a replica whose finished pod is
# gone trains again. The job has finished with the condition Succeeded or
# Failed, and cannot start again. Read in kubeflow/training-operator at commit
# 021437b.
version: 1
owners:
  - kind: XGBoostJob.kubeflow.org
    resource: xgboostjobs
    finishedWhen: >-
      owner.?status.?conditions.orValue([]).exists(c,
        c.type in ["Succeeded", "Failed"] && c.status == "True")
    finishedAt: >-
      owner.status.?completionTime.orValue(owner.status.conditions.filter(c,
        c.type in ["Succeeded", "Failed"] && c.status == "True")[0].lastTransitionTime)
    needsPods: untilFinished
