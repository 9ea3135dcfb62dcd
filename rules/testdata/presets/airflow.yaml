kind: List
items:
  - metadata:
      name: checked
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_pod_operator: "True", already_checked: "True"}
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T22:00:00Z}}}]
  - metadata:
      name: executor-done
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_executor: "True", airflow_executor_done: "True"}
    status:
      phase: Failed
      containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-09T22:00:00Z}}}]
  - metadata:
      name: operator
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_pod_operator: "True"}
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-08T23:00:00Z}}}]
  - metadata:
      name: executor
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_executor: "True"}
    status:
      phase: Failed
      containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-08T23:00:00Z}}}]
  - metadata:
      name: deferred
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_pod_operator: "True"}
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T01:00:00Z}}}]
  - metadata:
      name: unread
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_executor: "True"}
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T01:00:00Z}}}]
  - metadata:
      name: running
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_pod_operator: "True", already_checked: "True"}
    status: {phase: Running}
  - metadata:
      name: spark-driver
      annotations: {podsweep/expect: keep, test/removed-by: any-producer}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {dag_id: "etl", already_checked: "True"}
    status: {phase: Succeeded}
  - metadata:
      name: celery
      annotations: {podsweep/expect: keep, test/removed-by: any-producer}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {component: "worker"}
    status: {phase: Failed}
  - metadata:
      name: lower-case
      annotations: {podsweep/expect: keep, test/removed-by: any-producer}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_pod_operator: "true"}
    status: {phase: Succeeded}
