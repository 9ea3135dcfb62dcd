# Finished pods of Jobs that were deleted without their pods.
#
# Deleting a Job through the API leaves its pods by default, and takes their
# owner reference away. They keep the labels job-name and controller-uid, which
# Kubernetes 1.27 and later also set with the prefix batch.kubernetes.io/. No
# Job is left to count them, and a day leaves time to read the logs. One that
# has not finished may still do useful work, so it is only reported.
version: 1
rules:
  - name: orphaned-job-pods/finished
    phase: [Succeeded, Failed]
    labels: job-name,controller-uid
    owner: none
    olderThan: 24h
  - name: orphaned-job-pods/finished-prefixed
    phase: [Succeeded, Failed]
    labels: batch.kubernetes.io/job-name,batch.kubernetes.io/controller-uid,!job-name
    owner: none
    olderThan: 24h
  - name: orphaned-job-pods/unfinished
    action: report
    phase: [Pending, Running]
    labels: job-name,controller-uid
    owner: none
    olderThan: 24h
  - name: orphaned-job-pods/unfinished-prefixed
    action: report
    phase: [Pending, Running]
    labels: batch.kubernetes.io/job-name,batch.kubernetes.io/controller-uid,!job-name
    owner: none
    olderThan: 24h
