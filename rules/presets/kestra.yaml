# Finished task pods of Kestra.
#
# They have the label kestra.io/taskrun-id and no owner. A worker that restarts
# finds the pod by that label and reads its result, and runs the task again if
# the pod is missing. A day allows for that. A pod that still runs after a day
# is only reported, because its sidecar out-files may hold results that Kestra
# has yet to fetch.
#
# Secrets and volume claims that a flow created for the pod stay.
version: 1
rules:
  - name: kestra/finished
    phase: [Succeeded, Failed]
    labels: kestra.io/taskrun-id
    owner: none
    olderThan: 24h
  - name: kestra/running
    action: report
    phase: Running
    labels: kestra.io/taskrun-id
    owner: none
    olderThan: 24h
