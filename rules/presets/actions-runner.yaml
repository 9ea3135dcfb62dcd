# Finished runner pods of GitHub's Actions Runner Controller.
#
# They have the label actions-ephemeral-runner=True. The controller normally
# removes one within seconds, so after a day it has lost track of the pod.
version: 1
rules:
  - name: actions-runner/finished
    phase: [Succeeded, Failed]
    labels: actions-ephemeral-runner=True
    olderThan: 24h
