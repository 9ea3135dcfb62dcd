# Finished pipeline pods of Drone's Kubernetes runner.
#
# They have the label io.drone=true and no owner. The runner sends the logs to
# Drone while the steps run and then removes the pod, so after a day it has
# lost track of it. Steps that never started keep such a pod Running. A
# day-long build is possible, so that is only reported.
#
# The pipeline's Secrets have no owner either, and stay.
version: 1
rules:
  - name: drone/finished
    phase: [Succeeded, Failed]
    labels: io.drone=true
    owner: none
    olderThan: 24h
  - name: drone/running
    action: report
    phase: Running
    labels: io.drone=true
    owner: none
    olderThan: 24h
