kind: List
items:
  - metadata:
      name: succeeded
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T23:00:00Z
      labels: {kestra.io/taskrun-id: "4fqk2"}
    status: {phase: Succeeded}
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {kestra.io/taskrun-id: "4fqk2"}
    status: {phase: Failed}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T00:30:00Z
      labels: {kestra.io/taskrun-id: "4fqk2"}
    status: {phase: Failed}
  - metadata:
      name: busy
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
      labels: {kestra.io/taskrun-id: "4fqk2"}
    status: {phase: Running}
  - metadata:
      name: running-for-days
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {kestra.io/taskrun-id: "4fqk2"}
    status: {phase: Running}
  - metadata:
      name: owned
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {kestra.io/taskrun-id: "4fqk2"}
      ownerReferences: [{apiVersion: example.com/v1, kind: Simulation, name: sim, uid: sim, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: unfetched-files
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {kestra.io/taskrun-id: "4fqk2"}
    spec: {restartPolicy: Never, containers: [{name: main}, {name: out-files}]}
    status:
      phase: Running
      containerStatuses:
        - {name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-08T18:00:00Z}}}
        - {name: out-files, state: {running: {startedAt: 2026-01-08T00:00:00Z}}}
  - metadata:
      name: worker
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {app.kubernetes.io/name: kestra}
    status: {phase: Failed}
