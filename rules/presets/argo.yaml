# Finished Argo Workflows pods whose result the controller has read.
#
# Each step's pod has the label workflows.argoproj.io/workflow. Its label
# workflows.argoproj.io/completed turns from false to true once the workflow
# holds the result; from then on the pod serves only for its logs. A failure
# stays a day for debugging.
version: 1
rules:
  - name: argo/succeeded
    phase: Succeeded
    labels: workflows.argoproj.io/workflow,workflows.argoproj.io/completed=true
    olderThan: 1h
  - name: argo/failed
    phase: Failed
    labels: workflows.argoproj.io/workflow,workflows.argoproj.io/completed=true
    olderThan: 24h
