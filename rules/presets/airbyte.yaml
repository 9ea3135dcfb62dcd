# Finished job pods that Airbyte's own sweeper has missed.
#
# They have no owner, and the label airbyte=job-pod, or airbyte=worker-pod in
# older versions. Airbyte's sweeper removes them within a day, so nothing reads
# one after that. Some of its versions miss pods, such as those that the
# kubelet rejected.
version: 1
rules:
  - name: airbyte/finished
    phase: [Succeeded, Failed]
    labels: airbyte in (job-pod,worker-pod)
    owner: none
    olderThan: 24h
