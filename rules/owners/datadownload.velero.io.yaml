# A Velero DataDownload, which reads its result from the pod that moved the data.
#
# It has finished in the phase Completed, Failed or Canceled. Read in
# vmware-tanzu/velero, in the controller for the API v2alpha1.
version: 1
owners:
  - kind: DataDownload.velero.io
    resource: datadownloads
    finishedWhen: owner.?status.?phase.orValue("") in ["Completed", "Failed", "Canceled"]
    finishedAt: owner.status.?completionTimestamp
    needsPods: untilRead
    endsWithPod: true
