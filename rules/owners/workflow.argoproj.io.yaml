# An Argo Workflow, which runs a step again if its pod goes before it is read.
#
# The controller sets the label workflows.argoproj.io/completed=true on a pod
# once the Workflow holds the result. It does not need such a pod, nor a Pending
# one, which has no result yet. A Workflow has finished in the phase Succeeded,
# Failed or Error. One with the finalizer for artifact collection must also have
# started the collection that follows its end. The finalizer itself may stay
# until the Workflow is deleted. Checked against Argo Workflows 4.1.2.
version: 1
owners:
  - kind: Workflow.argoproj.io
    resource: workflows
    finishedWhen: >-
      owner.?status.?phase.orValue("") in ["Succeeded", "Failed", "Error"] &&
      (!("workflows.argoproj.io/artifact-gc" in owner.?metadata.?finalizers.orValue([])) ||
       owner.status.?artifactGCStatus.?strategiesProcessed.?OnWorkflowCompletion.orValue(false))
    finishedAt: owner.status.?finishedAt
    needsPods: untilFinished
    exceptWhen: >-
      pod.status.?phase.orValue("") == "Pending" ||
      pod.metadata.?labels[?"workflows.argoproj.io/completed"].orValue("") == "true"
