apiVersion: kubevirt.io/v1
kind: VirtualMachineInstance
resource: virtualmachineinstances
needsPods: untilRead
cases:
  - name: running
    status:
      phase: Running
      phaseTransitionTimestamps:
        - {phase: Scheduled, phaseTransitionTimestamp: "2025-03-04T01:00:00Z"}
        - {phase: Running, phaseTransitionTimestamp: "2025-03-04T05:06:07Z"}
  - name: migrated
    status: {phase: Running, migrationState: {completed: true, endTimestamp: "2025-03-04T05:06:07Z"}}
  - name: unknown
    status: {phase: Unknown}
  - name: succeeded
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      phase: Succeeded
      phaseTransitionTimestamps:
        - {phase: Scheduled, phaseTransitionTimestamp: "2025-03-04T01:00:00Z"}
        - {phase: Succeeded, phaseTransitionTimestamp: "2025-03-04T05:06:07Z"}
  - name: failed
    finished: true
    finishedAt: 2025-03-04T05:06:07Z
    status:
      phase: Failed
      phaseTransitionTimestamps:
        - {phase: Scheduled, phaseTransitionTimestamp: "2025-03-04T01:00:00Z"}
        - {phase: Failed, phaseTransitionTimestamp: "2025-03-04T05:06:07Z"}
  - name: no-time
    finished: true
    status: {phase: Failed}
