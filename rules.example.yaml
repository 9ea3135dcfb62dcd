# Safe to apply as it is: it removes only pods that have finished, and only
# reports those that are stuck. Preview it with
#
#   podsweep plan -f rules.example.yaml -n NAMESPACE
#
# docs/rules.md is the reference, and docs/recipes.md has more examples.
version: 1

# "podsweep presets" lists them all; "podsweep presets awx" prints one.
presets:
  - awx
  - airflow
  - argo
  # - jobs
  # - dead-replicas
  # An override changes a whole preset, or one of its rules.
  - {name: airflow/checked, olderThan: 2h}
  - {name: stuck-pending, action: report}
  - stuck-terminating

rules:
  # Nothing will ever collect a pod that has no owner. Age counts from the end
  # of the work, not from the pod's creation.
  - name: ownerless-succeeded
    phase: Succeeded
    owner: none
    olderThan: 1h
    # These may still be read, and their presets know how long to wait.
    unless:
      - labels: kubernetes_pod_operator
      - labels: kubernetes_executor
      - labels: spark-role

  # Failures stay longer, for whoever has to debug them.
  - name: ownerless-failed
    phase: Failed
    owner: none
    olderThan: 7d

  # This one looks owners up, so it needs the Role that "podsweep rbac" prints.
  # - name: orphans
  #   owner: gone
  #   olderThan: 1d

  # A keep rule beats every other: each DAG's last three failures stay a week.
  - name: last-failures
    action: keep
    phase: Failed
    newest: 3
    groupBy: dag_id
    for: 7d

  # A report rule shows in the plan, the log and the metrics, and removes nothing.
  - name: crash-looping
    action: report
    phase: Running
    reason: CrashLoopBackOff
    minRestarts: 20
    olderThan: 1d
