# Finished agent pods of the Jenkins Kubernetes plug-in.
#
# The plug-in has set the label kubernetes.jenkins.io/controller since May
# 2024; the agents of older versions are not matched. Jenkins holds the build
# log. A day leaves time to look at a pod that podRetention kept, a setting
# which this preset overrides.
version: 1
rules:
  - name: jenkins/finished
    phase: [Succeeded, Failed]
    labels: kubernetes.jenkins.io/controller
    olderThan: 24h
