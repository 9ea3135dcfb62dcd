kind: List
items:
  - metadata:
      name: istio
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
    spec: {restartPolicy: Never, containers: [{name: main}, {name: istio-proxy}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T17:00:00Z}}}, {name: istio-proxy, state: {running: {}}}]
  - metadata:
      name: csql
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
    spec: {restartPolicy: Never, containers: [{name: main}, {name: csql-default-db}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-09T17:00:00Z}}}, {name: csql-default-db, state: {running: {}}}]
  - metadata:
      name: xcom
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
    spec: {restartPolicy: Never, containers: [{name: main}, {name: airflow-xcom-sidecar}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-08T23:00:00Z}}}, {name: airflow-xcom-sidecar, state: {running: {}}}]
  - metadata:
      name: unread-xcom
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
    spec: {restartPolicy: Never, containers: [{name: main}, {name: airflow-xcom-sidecar}, {name: istio-proxy}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T01:00:00Z}}}, {name: airflow-xcom-sidecar, state: {running: {}}}, {name: istio-proxy, state: {running: {}}}]
  # A result that may not have been read waits a day, whichever sidecar is left.
  - metadata:
      name: operator-unread
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_pod_operator: "True"}
    spec: {restartPolicy: Never, containers: [{name: main}, {name: istio-proxy}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T01:00:00Z}}}, {name: istio-proxy, state: {running: {}}}]
  - metadata:
      name: operator-unread-for-a-day
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_pod_operator: "True"}
    spec: {restartPolicy: Never, containers: [{name: main}, {name: istio-proxy}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-08T23:00:00Z}}}, {name: istio-proxy, state: {running: {}}}]
  - metadata:
      name: operator-read
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_pod_operator: "True", already_checked: "True"}
    spec: {restartPolicy: Never, containers: [{name: main}, {name: istio-proxy}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T17:00:00Z}}}, {name: istio-proxy, state: {running: {}}}]
  - metadata:
      name: executor-unread
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_executor: "True"}
    spec: {restartPolicy: Never, containers: [{name: main}, {name: vault-agent}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T01:00:00Z}}}, {name: vault-agent, state: {running: {}}}]
  - metadata:
      name: executor-unread-for-a-day
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_executor: "True"}
    spec: {restartPolicy: Never, containers: [{name: main}, {name: vault-agent}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-08T23:00:00Z}}}, {name: vault-agent, state: {running: {}}}]
  - metadata:
      name: executor-read
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_executor: "True", airflow_executor_done: "True"}
    spec: {restartPolicy: Never, containers: [{name: main}, {name: istio-proxy}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T17:00:00Z}}}, {name: istio-proxy, state: {running: {}}}]
  - metadata:
      name: unread-beside-a-lost-sidecar
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kubernetes_pod_operator: "True"}
    spec: {restartPolicy: Never, containers: [{name: main}, {name: istio-proxy}, {name: vault-agent}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-08T23:00:00Z}}}, {name: istio-proxy, state: {running: {}}}, {name: vault-agent, state: {terminated: {exitCode: 137}}}]
  - metadata:
      name: nextflow
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {nextflow.io/app: "nextflow"}
    spec: {restartPolicy: Never, containers: [{name: main}, {name: istio-proxy}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T01:00:00Z}}}, {name: istio-proxy, state: {running: {}}}]
  - metadata:
      name: kestra
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {kestra.io/taskrun-id: "x"}
    spec: {restartPolicy: Never, containers: [{name: main}, {name: istio-proxy}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T01:00:00Z}}}, {name: istio-proxy, state: {running: {}}}]
  # Pods that a controller owns or tracks.
  - metadata:
      name: job
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-01T00:00:00Z
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: x, controller: true}]
    spec: {restartPolicy: Never, containers: [{name: main}, {name: linkerd-proxy}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T17:00:00Z}}}, {name: linkerd-proxy, state: {running: {}}}]
  - metadata:
      name: xcom-job
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-01T00:00:00Z
      ownerReferences: [{apiVersion: batch/v1, kind: Job, name: x, controller: true}]
    spec: {restartPolicy: Never, containers: [{name: main}, {name: airflow-xcom-sidecar}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-08T23:00:00Z}}}, {name: airflow-xcom-sidecar, state: {running: {}}}]
  - metadata:
      name: prow
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {created-by-prow: "true"}
    spec: {restartPolicy: Never, containers: [{name: main}, {name: istio-proxy}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T17:00:00Z}}}, {name: istio-proxy, state: {running: {}}}]
  - metadata:
      name: spark-operator
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {sparkoperator.k8s.io/launched-by-spark-operator: "true"}
    spec: {restartPolicy: Never, containers: [{name: main}, {name: istio-proxy}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T17:00:00Z}}}, {name: istio-proxy, state: {running: {}}}]
  - metadata:
      name: finalizer
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-01T00:00:00Z
      finalizers: [example.com/results]
    spec: {restartPolicy: Never, containers: [{name: main}, {name: istio-proxy}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T17:00:00Z}}}, {name: istio-proxy, state: {running: {}}}]
  - metadata:
      name: xcom-finalizer
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-01T00:00:00Z
      finalizers: [example.com/results]
    spec: {restartPolicy: Never, containers: [{name: main}, {name: airflow-xcom-sidecar}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-08T23:00:00Z}}}, {name: airflow-xcom-sidecar, state: {running: {}}}]
  # Pods that are not stuck.
  - metadata:
      name: working
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
    spec: {restartPolicy: Never, containers: [{name: main}, {name: istio-proxy}]}
    status: {phase: Running, containerStatuses: [{name: main, state: {running: {}}}, {name: istio-proxy, state: {running: {}}}]}
  - metadata:
      name: draining
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
    spec: {restartPolicy: Never, containers: [{name: main}, {name: istio-proxy}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T19:00:00Z}}}, {name: istio-proxy, state: {running: {}}}]
  - metadata:
      name: unknown-sidecar
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
    spec: {restartPolicy: Never, containers: [{name: main}, {name: uploader}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T00:00:00Z}}}, {name: uploader, state: {running: {}}}]
  - metadata:
      name: restarts
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
    spec: {restartPolicy: OnFailure, containers: [{name: main}, {name: istio-proxy}]}
    status:
      phase: Running
      containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-09T00:00:00Z}}}, {name: istio-proxy, state: {running: {}}}]
  - metadata:
      name: being-debugged
      annotations: {podsweep/expect: keep, test/decision: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
    spec: {restartPolicy: Never, containers: [{name: main}, {name: istio-proxy}]}
    status:
      phase: Running
      ephemeralContainerStatuses: [{name: debugger, state: {running: {}}}]
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T17:00:00Z}}}, {name: istio-proxy, state: {running: {}}}]
