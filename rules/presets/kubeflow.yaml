# Finished pods of Kubeflow training jobs that have ended.
#
# It relies on the owner, not on labels: a job of the Training Operator 1.x or
# the MPI Operator. While a job runs, its operator replaces a missing pod, so
# the job itself must have ended or be gone. A day leaves time to read the
# logs. Trainer 2 runs its pods through Jobs, which the preset jobs covers.
#
# A pod with an AppWrapper's label is left alone, because the AppWrapper counts
# its pods and restarts the workload if one is missing.
version: 1
rules:
  - name: kubeflow/finished
    phase: [Succeeded, Failed]
    labels: "!workload.codeflare.dev/appwrapper"
    ownerKind:
      - PyTorchJob.kubeflow.org
      - TFJob.kubeflow.org
      - XGBoostJob.kubeflow.org
      - PaddleJob.kubeflow.org
      - JAXJob.kubeflow.org
      - MPIJob.kubeflow.org
    owner: [finished, gone]
    olderThan: 24h
