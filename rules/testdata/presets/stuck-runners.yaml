kind: List
items:
  - metadata:
      name: docker-left
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {actions-runner: "", actions-runner-controller/inject-registration-token: "true"}
      finalizers: [actions.summerwind.dev/runner-pod]
      ownerReferences: [{apiVersion: actions.summerwind.dev/v1alpha1, kind: Runner, name: runner, uid: runner, controller: true}]
    spec: {restartPolicy: Never, containers: [{name: runner}, {name: docker}]}
    status:
      phase: Running
      containerStatuses:
        - {name: runner, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T22:00:00Z}}}
        - {name: docker, state: {running: {startedAt: 2026-01-08T00:00:00Z}}}
  - metadata:
      name: older-controller
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {actions-runner-controller/inject-registration-token: "true"}
      ownerReferences: [{apiVersion: actions.summerwind.dev/v1alpha1, kind: Runner, name: runner, uid: runner, controller: true}]
    spec: {restartPolicy: OnFailure, containers: [{name: runner}, {name: docker}]}
    status:
      phase: Running
      containerStatuses:
        - {name: runner, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T22:00:00Z}}}
        - {name: docker, state: {running: {startedAt: 2026-01-08T00:00:00Z}}}
  - metadata:
      name: just-ended
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {actions-runner: "", actions-runner-controller/inject-registration-token: "true"}
      ownerReferences: [{apiVersion: actions.summerwind.dev/v1alpha1, kind: Runner, name: runner, uid: runner, controller: true}]
    spec: {restartPolicy: Never, containers: [{name: runner}, {name: docker}]}
    status:
      phase: Running
      containerStatuses:
        - {name: runner, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T23:30:00Z}}}
        - {name: docker, state: {running: {startedAt: 2026-01-08T00:00:00Z}}}
  - metadata:
      name: restarts
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {actions-runner: "", actions-runner-controller/inject-registration-token: "true"}
      ownerReferences: [{apiVersion: actions.summerwind.dev/v1alpha1, kind: Runner, name: runner, uid: runner, controller: true}]
    spec: {restartPolicy: OnFailure, containers: [{name: runner}, {name: docker}]}
    status:
      phase: Running
      containerStatuses:
        - {name: runner, state: {terminated: {exitCode: 1, finishedAt: 2026-01-09T22:00:00Z}}}
        - {name: docker, state: {running: {startedAt: 2026-01-08T00:00:00Z}}}
  - metadata:
      name: docker-ended
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {actions-runner: "", actions-runner-controller/inject-registration-token: "true"}
      ownerReferences: [{apiVersion: actions.summerwind.dev/v1alpha1, kind: Runner, name: runner, uid: runner, controller: true}]
    spec: {restartPolicy: Never, containers: [{name: docker}, {name: runner}]}
    status:
      phase: Running
      containerStatuses:
        - {name: docker, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T22:00:00Z}}}
        - {name: runner, state: {running: {startedAt: 2026-01-08T00:00:00Z}}}
  - metadata:
      name: finished
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {actions-runner: "", actions-runner-controller/inject-registration-token: "true"}
      finalizers: [actions.summerwind.dev/runner-pod]
      ownerReferences: [{apiVersion: actions.summerwind.dev/v1alpha1, kind: Runner, name: runner, uid: runner, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: scale-set
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
      labels: {actions-ephemeral-runner: "True"}
      ownerReferences: [{apiVersion: actions.github.com/v1alpha1, kind: EphemeralRunner, name: runner, uid: runner, controller: true}]
    spec: {restartPolicy: Never, containers: [{name: runner}, {name: dind}]}
    status:
      phase: Running
      containerStatuses:
        - {name: runner, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T22:00:00Z}}}
        - {name: dind, state: {running: {startedAt: 2026-01-08T00:00:00Z}}}
  - metadata:
      name: no-label
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
    spec: {restartPolicy: Never, containers: [{name: runner}, {name: docker}]}
    status:
      phase: Running
      containerStatuses:
        - {name: runner, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T22:00:00Z}}}
        - {name: docker, state: {running: {startedAt: 2026-01-08T00:00:00Z}}}
