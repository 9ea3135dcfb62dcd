# CI agents that still run although their job is over.
#
# A Jenkins agent (label kubernetes.jenkins.io/controller) reaches Jenkins only
# through its jnlp container, so it can do nothing once that has ended for
# good; an hour is ample. A GitLab job pod (label job.runner.gitlab.com/pod,
# from runner 17.9) shows no such sign, and a day-long job is possible, so it
# is only reported.
version: 1
rules:
  - name: stuck-agents/jenkins
    phase: Running
    labels: kubernetes.jenkins.io/controller
    containerExited: jnlp
    olderThan: 1h
  - name: stuck-agents/gitlab
    action: report
    phase: Running
    labels: job.runner.gitlab.com/pod
    olderThan: 24h
