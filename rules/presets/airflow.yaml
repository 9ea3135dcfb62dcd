# Finished task pods of Airflow's pod operator and Kubernetes executor.
#
# They carry kubernetes_pod_operator=True or kubernetes_executor=True. A task
# that was restarted or deferred comes back to its finished pod for the result,
# so a pod stays a day unless Airflow has marked it as read, with
# already_checked=True or airflow_executor_done=True. Labels such as dag_id are
# also found on pods that Airflow does not manage, and select nothing here.
version: 1
rules:
  - name: airflow/checked
    phase: [Succeeded, Failed]
    labels: kubernetes_pod_operator=True,already_checked=True
    olderThan: 1h
  - name: airflow/unchecked
    phase: [Succeeded, Failed]
    labels: kubernetes_pod_operator=True,already_checked!=True
    olderThan: 24h
  - name: airflow/executor-done
    phase: [Succeeded, Failed]
    labels: kubernetes_executor=True,airflow_executor_done=True
    olderThan: 1h
  - name: airflow/executor-unchecked
    phase: [Succeeded, Failed]
    labels: kubernetes_executor=True,airflow_executor_done!=True
    olderThan: 24h
