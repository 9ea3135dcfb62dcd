---
apiVersion: v1
kind: Pod
metadata:
  namespace: ci
  name: old
  uid: uid-old
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {podsweep/expect: delete}
status: {phase: Succeeded}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: ci
  name: old-too
  uid: uid-old-too
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {podsweep/expect: delete}
status: {phase: Succeeded}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: ci
  name: marked
  uid: uid-marked
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {podsweep/expect: keep}
  labels: {podsweep/keep: "true"}
status: {phase: Succeeded}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: ci
  name: owned
  uid: uid-owned
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {podsweep/expect: keep}
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: job, uid: uid-job}]
status: {phase: Failed}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: ci
  name: running
  uid: uid-running
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {podsweep/expect: keep}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: kube-system
  name: excluded
  uid: uid-excluded
  creationTimestamp: 2026-01-01T00:00:00Z
  annotations: {podsweep/expect: delete}
status: {phase: Succeeded}
