# Finished job pods of GitLab Runner before 17.9.
#
# These lack the label that the preset gitlab-runner relies on. The runner has
# set the annotation job.runner.gitlab.com/id since 15.9, and still does; older
# pods are known only by their name. It sends the log to GitLab while the job
# runs and never returns to a finished pod, so an hour is ample. A pod whose
# runner died keeps running, but a day-long job is possible, so that is only
# reported.
version: 1
rules:
  - name: gitlab-runner-legacy/finished
    phase: [Succeeded, Failed]
    annotations: job.runner.gitlab.com/id
    olderThan: 1h
  - name: gitlab-runner-legacy/finished-by-name
    phase: [Succeeded, Failed]
    podName: runner-*-project-*-concurrent-*
    owner: none
    olderThan: 1h
  - name: gitlab-runner-legacy/running
    action: report
    phase: Running
    annotations: job.runner.gitlab.com/id
    olderThan: 24h
  - name: gitlab-runner-legacy/running-by-name
    action: report
    phase: Running
    podName: runner-*-project-*-concurrent-*
    owner: none
    olderThan: 24h
