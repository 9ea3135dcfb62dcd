# Finished job pods of GitHub Actions runners in Kubernetes mode.
#
# The runner's container hooks create them with the label runner-pod and no
# owner, and remove them when the job ends. The log goes to GitHub while the
# job runs, so an hour is ample. If the runner dies, its job pod idles for
# ever. A day-long job is possible, so that is only reported.
version: 1
rules:
  - name: actions-hooks/finished
    phase: [Succeeded, Failed]
    labels: runner-pod
    owner: none
    olderThan: 1h
  - name: actions-hooks/running
    action: report
    phase: Running
    labels: runner-pod
    owner: none
    olderThan: 24h
