# Finished job pods of GitLab Runner.
#
# The runner sets the label job.runner.gitlab.com/pod from version 17.9; the
# pods of older versions are not matched. It sends the log to GitLab while the
# job runs and never returns to a finished pod, so an hour is ample.
version: 1
rules:
  - name: gitlab-runner/finished
    phase: [Succeeded, Failed]
    labels: job.runner.gitlab.com/pod
    olderThan: 1h
