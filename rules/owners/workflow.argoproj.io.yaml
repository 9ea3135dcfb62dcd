# Argo Workflows runs a step again if its pod goes before the result is read.
version: 1
owners:
  - kind: Workflow.argoproj.io
    resource: workflows
    finishedWhen: >-
      owner.?status.?phase.orValue("") in ["Succeeded", "Failed", "Error"] &&
      !("workflows.argoproj.io/artifact-gc" in owner.metadata.?finalizers.orValue([]))
    finishedAt: owner.status.finishedAt
    exceptWhen: >-
      pod.status.?phase.orValue("") == "Pending" ||
      pod.metadata.?labels[?"workflows.argoproj.io/completed"].orValue("") == "true"
