kind: List
items:
  - metadata:
      name: succeeded
      annotations: {podsweep/expect: delete, debug.openshift.io/source-resource: "/v1, Resource=nodes/worker-1"}
      creationTimestamp: 2026-01-09T22:00:00Z
    status: {phase: Succeeded}
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete, debug.openshift.io/source-resource: "/v1, Resource=nodes/worker-1"}
      creationTimestamp: 2026-01-08T00:00:00Z
    status: {phase: Failed}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep, debug.openshift.io/source-resource: "/v1, Resource=nodes/worker-1"}
      creationTimestamp: 2026-01-09T23:30:00Z
    status: {phase: Failed}
  - metadata:
      name: busy
      annotations: {podsweep/expect: keep, debug.openshift.io/source-resource: "/v1, Resource=nodes/worker-1"}
      creationTimestamp: 2026-01-09T01:00:00Z
    status: {phase: Running}
  - metadata:
      name: running-for-days
      annotations: {podsweep/expect: keep, test/decision: report, debug.openshift.io/source-resource: "/v1, Resource=nodes/worker-1"}
      creationTimestamp: 2026-01-08T00:00:00Z
    status: {phase: Running}
  - metadata:
      name: owned
      annotations: {podsweep/expect: keep, debug.openshift.io/source-resource: "/v1, Resource=nodes/worker-1"}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: example.com/v1, kind: Simulation, name: sim, uid: sim, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: node-shell-5f1c
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-09T22:00:00Z
    status: {phase: Failed}
  - metadata:
      name: nsenter-x7k2p9
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-09T22:00:00Z
    status: {phase: Succeeded}
  - metadata:
      name: k9s-shell-4242
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-09T22:00:00Z
    status: {phase: Failed}
  - metadata:
      name: nsenter-just-closed
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T23:30:00Z
    status: {phase: Succeeded}
  - metadata:
      name: node-shell-forgotten
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
    status: {phase: Running}
  - metadata:
      name: node-debugger-worker-1-abcde
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
    status: {phase: Running}
  - metadata:
      name: node-shell-in-use
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
    status: {phase: Running}
  - metadata:
      name: nsenter-agent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: nsenter, uid: nsenter, controller: true}]
    status: {phase: Running}
  - metadata:
      name: my-node-shell-1
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
    status: {phase: Succeeded}
