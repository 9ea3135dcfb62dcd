# Pods whose work has ended, kept Running by a well-known sidecar.
#
# It relies on the containers' names, and age counts from the end of the work.
# Six hours let a proxy drain many times over. A pod whose result Airflow,
# Nextflow or Kestra may have yet to read gets a day, and so does any pod with
# Airflow's sidecar. A pod with an owner is only reported, because a Job would
# count it as failed and run the work again. So is one that a controller tracks
# without owning it: Prow, for one, starts a missing pod again.
version: 1
rules:
  - name: stuck-sidecars/ownerless
    phase: Running
    onlySidecarsLeft: &sidecars
      [istio-proxy, linkerd-proxy, airflow-xcom-sidecar, cloud-sql-proxy, cloudsql-proxy, csql-*, vault-agent]
    owner: none
    olderThan: 6h
    when: &without-airflow >-
      !pod.spec.containers.exists(c, c.name == "airflow-xcom-sidecar")
    unless:
      - when: &tracked >-
          size(pod.metadata.?finalizers.orValue([])) > 0 ||
          pod.metadata.?labels.orValue({}).exists(key,
            key in ["created-by-prow", "prow.k8s.io/id", "sparkoperator.k8s.io/launched-by-spark-operator"])
      # These wait here, and not under a rule of their own, so that an override
      # of this rule holds for them too.
      - labels: kubernetes_pod_operator=True,already_checked!=True
        when: &ended-within-a-day >-
          pod.status.?containerStatuses.orValue([]).exists(c,
            c.state.?terminated.?finishedAt.hasValue() && type(c.state.terminated.finishedAt) == string &&
            now - timestamp(c.state.terminated.finishedAt) < duration("24h"))
      - {labels: "kubernetes_executor=True,airflow_executor_done!=True", when: *ended-within-a-day}
      - {labels: nextflow.io/app, when: *ended-within-a-day}
      - {labels: kestra.io/taskrun-id, when: *ended-within-a-day}
  - name: stuck-sidecars/airflow
    phase: Running
    onlySidecarsLeft: *sidecars
    owner: none
    olderThan: 24h
    when: &with-airflow >-
      pod.spec.containers.exists(c, c.name == "airflow-xcom-sidecar")
    unless:
      - when: *tracked
  - name: stuck-sidecars/tracked
    action: report
    phase: Running
    terminating: false
    onlySidecarsLeft: *sidecars
    owner: none
    olderThan: 6h
    when: *tracked
  - name: stuck-sidecars/owned
    action: report
    phase: Running
    onlySidecarsLeft: *sidecars
    olderThan: 6h
    when: *without-airflow
    unless: {owner: none}
  - name: stuck-sidecars/owned-airflow
    action: report
    phase: Running
    onlySidecarsLeft: *sidecars
    olderThan: 24h
    when: *with-airflow
    unless: {owner: none}
