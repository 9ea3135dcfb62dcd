# A Velero PodVolumeBackup, which reads its result from the pod that moved the data.
#
# It has finished in the phase Completed, Failed or Canceled. Read in
# vmware-tanzu/velero, in the controller for the API v1.
version: 1
owners:
  - kind: PodVolumeBackup.velero.io
    resource: podvolumebackups
    finishedWhen: owner.?status.?phase.orValue("") in ["Completed", "Failed", "Canceled"]
    finishedAt: owner.status.?completionTimestamp
    needsPods: untilRead
    endsWithPod: true
