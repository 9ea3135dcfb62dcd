# A SparkApplication of Apache's operator, which reads its result from the driver.
#
# It has finished in the state ResourceReleased or
# TerminatedWithoutReleaseResources. After Succeeded or Failed, its restart
# policy may still run it again. The driver pod names it as an owner, but not as
# its controller. Read in apache/spark-kubernetes-operator at commit 013ab62.
version: 1
owners:
  - kind: SparkApplication.spark.apache.org
    resource: sparkapplications
    finishedWhen: >-
      owner.?status.?currentState.?currentStateSummary.orValue("") in
      ["ResourceReleased", "TerminatedWithoutReleaseResources"]
    finishedAt: owner.status.currentState.?lastTransitionTime
    needsPods: untilRead
    endsWithPod: true
