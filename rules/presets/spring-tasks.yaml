# Finished task pods of Spring Cloud Data Flow.
#
# Its deployer has set the labels role=spring-app and task-name since 2016. A
# task writes its result to the database, but the dashboard reads the log from
# the pod, and a day allows for that. The clean-up of Data Flow 2.11 may skip
# an execution whose pod is gone, so run that first if you use it.
#
# A task that does not close its context keeps running after its work, and is
# reported. Tasks that run as Jobs are left to the preset jobs.
version: 1
rules:
  - name: spring-tasks/finished
    phase: [Succeeded, Failed]
    labels: role=spring-app,task-name
    owner: none
    olderThan: 24h
  - name: spring-tasks/running
    action: report
    phase: Running
    labels: role=spring-app,task-name
    owner: none
    olderThan: 24h
