# An OpenShift Build, which reads its result and its last log lines from the pod.
#
# It has finished in the phase Complete, Failed, Error or Cancelled, once it has
# a completionTimestamp. The pod can set the phase itself, so only the time
# shows that the controller has read the pod. Read in
# openshift/openshift-controller-manager, for the API v1.
version: 1
owners:
  - kind: Build.build.openshift.io
    resource: builds
    finishedWhen: >-
      owner.?status.?phase.orValue("") in ["Complete", "Failed", "Error", "Cancelled"] &&
      owner.status.?completionTimestamp.orValue(null) != null
    finishedAt: owner.status.completionTimestamp
    needsPods: untilRead
    endsWithPod: true
