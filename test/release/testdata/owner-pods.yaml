---
apiVersion: example.com/v1
kind: Simulation
metadata: {namespace: ci, name: wind, uid: uid-wind}
status: {done: true, end: "2026-01-02T00:00:00Z"}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: ci
  name: worker
  uid: uid-worker
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {podsweep/expect: delete}
  ownerReferences: [{apiVersion: example.com/v1, kind: Simulation, name: wind, uid: uid-wind, controller: true}]
status: {phase: Succeeded}
