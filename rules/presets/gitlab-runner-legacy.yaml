# Finished job pods of GitLab Runner before 17.9.
#
# These lack the label that the preset gitlab-runner relies on. The runner has
# set the annotation job.runner.gitlab.com/id since 15.9, and still does. It
# sends the log to GitLab while the job runs and never returns to a finished
# pod, so an hour is ample. A pod whose runner died keeps running, but a
# day-long job is possible, so that is only reported.
version: 1
rules:
  - name: gitlab-runner-legacy/finished
    phase: [Succeeded, Failed]
    annotations: job.runner.gitlab.com/id
    olderThan: 1h
  - name: gitlab-runner-legacy/running
    action: report
    phase: Running
    annotations: job.runner.gitlab.com/id
    olderThan: 24h
