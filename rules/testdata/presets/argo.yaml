kind: List
items:
  - metadata:
      name: read
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {workflows.argoproj.io/workflow: "x", workflows.argoproj.io/completed: "true"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: x, controller: true}]
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T22:00:00Z}}}]
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {workflows.argoproj.io/workflow: "x", workflows.argoproj.io/completed: "true"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: x, controller: true}]
    status:
      phase: Failed
      containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-08T23:00:00Z}}}]
  - metadata:
      name: unread
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {workflows.argoproj.io/workflow: "x", workflows.argoproj.io/completed: "false"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: x, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: debugging
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {workflows.argoproj.io/workflow: "x", workflows.argoproj.io/completed: "true"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: x, controller: true}]
    status:
      phase: Failed
      containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-09T22:00:00Z}}}]
  - metadata:
      name: daemon
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {workflows.argoproj.io/workflow: "x", workflows.argoproj.io/completed: "true"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: x, controller: true}]
    status: {phase: Running}
  - metadata:
      name: finalizer
      annotations: {podsweep/expect: keep, test/decision: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {workflows.argoproj.io/workflow: "x", workflows.argoproj.io/completed: "true"}
      ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Workflow, name: x, controller: true}]
      finalizers: [workflows.argoproj.io/status]
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T22:00:00Z}}}]
