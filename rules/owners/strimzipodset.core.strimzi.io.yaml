# A StrimziPodSet, which replaces its finished pods.
#
# The operator deletes a Kafka pod that has finished, and creates it again. A
# set never finishes. Read in strimzi/strimzi-kafka-operator, pull request 7305.
version: 1
owners:
  - kind: StrimziPodSet.core.strimzi.io
    resource: strimzipodsets
    needsPods: never
