# Pods whose work has ended, kept Running by a well-known sidecar.
#
# It relies on the containers' names, not on labels, and age counts from the
# end of the work. Six hours let a proxy drain many times over. Airflow's
# sidecar may hold a result that a task has yet to read, so it gets a day. A
# pod with an owner is only reported, because a Job would count it as failed
# and run the work again.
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
  - name: stuck-sidecars/airflow
    phase: Running
    onlySidecarsLeft: *sidecars
    owner: none
    olderThan: 24h
    when: &with-airflow >-
      pod.spec.containers.exists(c, c.name == "airflow-xcom-sidecar")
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
