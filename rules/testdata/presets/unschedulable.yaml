kind: List
items:
  - metadata:
      name: no-room
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T23:00:00Z
    status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, lastTransitionTime: 2026-01-08T23:00:00Z}]}
  - metadata:
      name: no-such-scheduler
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web, controller: true}]
    spec: {schedulerName: missing}
    status: {phase: Pending}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
    status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, lastTransitionTime: 2026-01-09T01:00:00Z}]}
  - metadata:
      name: gated
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
    spec: {schedulingGates: [{name: kueue.x-k8s.io/admission}]}
    status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: SchedulingGated, lastTransitionTime: 2026-01-08T00:00:00Z}]}
  - metadata:
      name: just-got-a-node
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
    spec: {nodeName: node-1}
    status: {phase: Pending, conditions: [{type: PodScheduled, status: "True", lastTransitionTime: 2026-01-09T23:00:00Z}]}
  - metadata:
      name: on-a-node
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: example.com/v1, kind: Simulation, name: sim, uid: sim, controller: true}]
    spec: {nodeName: node-1}
    status: {phase: Pending}
