# Finished launcher pods of KubeVirt's virtual machines.
#
# It relies on the owner, not on labels. Each live migration leaves a finished
# pod, whose VirtualMachineInstance goes on running in another, so the owner's
# state is not asked. KubeVirt notes a pod's end within minutes, and a day
# leaves time to see why a migration failed.
#
# A sidecar can keep the old pod Running after its container compute has ended.
# That is only reported, because KubeVirt answers an eviction by migrating the
# machine.
version: 1
rules:
  - name: kubevirt/finished
    phase: [Succeeded, Failed]
    ownerKind: VirtualMachineInstance.kubevirt.io
    olderThan: 24h
  - name: kubevirt/sidecar-left
    action: report
    phase: Running
    ownerKind: VirtualMachineInstance.kubevirt.io
    containerExited: compute
    olderThan: 1h
