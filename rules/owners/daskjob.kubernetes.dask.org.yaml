# A DaskJob, which removes its cluster when it sees its runner pod end.
#
# If the operator misses that end, the job never finishes and its cluster keeps
# running. It has finished with the jobStatus Successful or Failed. Read in
# dask/dask-kubernetes, for the API v1.
version: 1
owners:
  - kind: DaskJob.kubernetes.dask.org
    resource: daskjobs
    finishedWhen: owner.?status.?jobStatus.orValue("") in ["Successful", "Failed"]
    finishedAt: owner.status.?endTime
    needsPods: untilRead
    endsWithPod: true
