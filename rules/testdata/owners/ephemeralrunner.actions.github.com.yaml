apiVersion: actions.github.com/v1alpha1
kind: EphemeralRunner
resource: ephemeralrunners
needsPods: untilRead
cases:
  - name: running
    status: {phase: Running}
  - name: succeeded
    finished: true
    status: {phase: Succeeded}
  - name: failed
    finished: true
    status: {phase: Failed}
