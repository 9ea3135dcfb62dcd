# A KubeVirt VirtualMachineInstance, which follows the state of its launcher pod.
#
# It has finished in the phase Succeeded or Failed. A live migration leaves a
# finished pod whose owner still runs, so such a pod is held only for the time
# that the controller needs to read it. Read in kubevirt/kubevirt, for the API
# v1.
version: 1
owners:
  - kind: VirtualMachineInstance.kubevirt.io
    resource: virtualmachineinstances
    finishedWhen: owner.?status.?phase.orValue("") in ["Succeeded", "Failed"]
    finishedAt: >-
      owner.status.phaseTransitionTimestamps.filter(t,
        t.phase == owner.status.phase)[0].phaseTransitionTimestamp
    needsPods: untilRead
