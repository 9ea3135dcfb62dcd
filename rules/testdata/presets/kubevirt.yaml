kind: List
items:
  - apiVersion: kubevirt.io/v1
    kind: VirtualMachineInstance
    metadata: {name: vm, uid: vm}
    status: {phase: Running}
  - metadata:
      name: migrated-away
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T23:00:00Z
      ownerReferences: [{apiVersion: kubevirt.io/v1, kind: VirtualMachineInstance, name: vm, uid: vm, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: cancelled-target
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubevirt.io/v1, kind: VirtualMachineInstance, name: vm, uid: vm, controller: true}]
    status: {phase: Failed}
  - metadata:
      name: owner-unreadable
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubevirt.io/v1, kind: VirtualMachineInstance, name: unreadable, uid: unreadable, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: recent
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-09T01:00:00Z
      ownerReferences: [{apiVersion: kubevirt.io/v1, kind: VirtualMachineInstance, name: vm, uid: vm, controller: true}]
    status: {phase: Succeeded}
  - metadata:
      name: the-machine
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubevirt.io/v1, kind: VirtualMachineInstance, name: vm, uid: vm, controller: true}]
    status: {phase: Running}
  - metadata:
      name: hook-sidecar-left
      annotations: {podsweep/expect: keep, test/decision: report}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubevirt.io/v1, kind: VirtualMachineInstance, name: vm, uid: vm, controller: true}]
    spec: {restartPolicy: Never, containers: [{name: compute}, {name: hook-sidecar-0}]}
    status:
      phase: Running
      containerStatuses:
        - {name: compute, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T22:00:00Z}}}
        - {name: hook-sidecar-0, state: {running: {startedAt: 2026-01-08T00:00:00Z}}}
  - metadata:
      name: console-log-ended
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: kubevirt.io/v1, kind: VirtualMachineInstance, name: vm, uid: vm, controller: true}]
    spec: {restartPolicy: Never, containers: [{name: guest-console-log}, {name: compute}]}
    status:
      phase: Running
      containerStatuses:
        - {name: guest-console-log, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T22:00:00Z}}}
        - {name: compute, state: {running: {startedAt: 2026-01-08T00:00:00Z}}}
  - metadata:
      name: hp-volume-abcde
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-08T00:00:00Z
      ownerReferences: [{apiVersion: v1, kind: Pod, name: the-machine, uid: the-machine, controller: true}]
    status: {phase: Failed}
