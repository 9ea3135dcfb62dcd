# Finished pods that an ended Argo Workflow never marked as read.
#
# The controller sets workflows.argoproj.io/completed=true on a pod once it has
# the result, and the preset argo removes such pods. It sometimes misses one. A
# running workflow would run such a step again, so the Workflow itself must
# have ended or be gone. A day leaves time to read the logs.
#
# Pods with workflows.argoproj.io/component=artifact-gc are left alone. They
# start after the workflow's end, and the controller reads them later.
version: 1
rules:
  - name: argo-unlabelled/finished
    phase: [Succeeded, Failed]
    labels: workflows.argoproj.io/completed!=true,workflows.argoproj.io/component!=artifact-gc
    ownerKind: Workflow.argoproj.io
    owner: [finished, gone]
    olderThan: 24h
