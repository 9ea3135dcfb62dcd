# A ReplicationController, which needs no finished pod but an OpenShift deployer.
#
# It counts only the replicas that have not finished. On OpenShift it also owns
# the pod that rolls it out, and the rollout fails if that pod goes before it is
# read. It never finishes. Checked against Kubernetes' API v1, and read in
# OpenShift's deployer controller.
version: 1
owners:
  - kind: ReplicationController
    resource: replicationcontrollers
    needsPods: untilRead
    exceptWhen: >-
      !pod.metadata.?labels[?"openshift.io/deployer-pod-for.name"].hasValue()
