apiVersion: kubernetes.dask.org/v1
kind: DaskJob
resource: daskjobs
needsPods: untilRead
endsWithPod: true
cases:
  - name: cluster-created
    status: {jobStatus: ClusterCreated}
  - name: running
    status: {jobStatus: Running, startTime: "2025-03-04T01:00:00Z"}
  - name: successful
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {jobStatus: Successful, endTime: "2025-03-04T05:06:07Z"}
  - name: failed
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status: {jobStatus: Failed, endTime: "2025-03-04T05:06:07Z"}
