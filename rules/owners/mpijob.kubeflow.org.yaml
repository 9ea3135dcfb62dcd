# A Kubeflow MPIJob, which creates a missing pod again until it has finished.
#
# The job has finished with the condition Succeeded or Failed and a
# completionTime. Before the API v2beta1, one that failed with the reason
# MPIJobEvicted is queued again even then. Read in kubeflow/mpi-operator at
# commit 012dae5, and in its controller for the API v1.
version: 1
owners:
  - kind: MPIJob.kubeflow.org
    resource: mpijobs
    finishedWhen: >-
      owner.?status.?completionTime.orValue(null) != null &&
      owner.?status.?conditions.orValue([]).exists(c,
        c.type in ["Succeeded", "Failed"] && c.status == "True" &&
        (owner.apiVersion == "kubeflow.org/v2beta1" || c.?reason.orValue("") != "MPIJobEvicted"))
    finishedAt: owner.status.completionTime
    needsPods: untilFinished
