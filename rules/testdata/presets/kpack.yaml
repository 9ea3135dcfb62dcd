kind: List
items:
  - apiVersion: kpack.io/v1alpha2
    kind: Build
    metadata: {name: ended, uid: ended}
    status: {conditions: [{type: Succeeded, status: "True", lastTransitionTime: 2026-01-08T00:00:00Z}]}
  - apiVersion: kpack.io/v1alpha2
    kind: Build
    metadata: {name: live, uid: live}
    status: {conditions: [{type: Succeeded, status: Unknown, lastTransitionTime: 2026-01-08T00:00:00Z}]}
  - apiVersion: kpack.io/v1alpha2
    kind: Build
    metadata: {name: replaced, uid: another}
    status: {conditions: [{type: Succeeded, status: Unknown, lastTransitionTime: 2026-01-08T00:00:00Z}]}
  - metadata:
      name: succeeded
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T23:00:00Z
      ownerReferences: [{apiVersion: kpack.io/v1alpha2, kind: Build, name: ended, uid: ended, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kpack.io/v1alpha2, kind: Build, name: ended, uid: ended, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: owner-gone
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kpack.io/v1alpha2, kind: Build, name: replaced, uid: replaced, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
      ownerReferences: [{apiVersion: kpack.io/v1alpha2, kind: Build, name: ended, uid: ended, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: owner-still-runs
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kpack.io/v1alpha2, kind: Build, name: live, uid: live, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: owner-unreadable
      annotations: {podsweep/expect: keep, test/decision: block}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kpack.io/v1alpha2, kind: Build, name: unreadable, uid: unreadable, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: still-running
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kpack.io/v1alpha2, kind: Build, name: live, uid: live, controller: true}]
    status: {phase: Running}
  - metadata:
      name: another-kind-of-build
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: shipwright.io/v1beta1, kind: Build, name: ended, uid: ended, controller: true}]
    status: {phase: Succeeded}
