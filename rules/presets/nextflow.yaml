# Finished task pods of Nextflow.
#
# Nextflow sets the label nextflow.io/app=nextflow. It leaves the pods of
# failed tasks on purpose, for debugging, and a day allows for that.
version: 1
rules:
  - name: nextflow/finished
    phase: [Succeeded, Failed]
    labels: nextflow.io/app=nextflow
    olderThan: 24h
