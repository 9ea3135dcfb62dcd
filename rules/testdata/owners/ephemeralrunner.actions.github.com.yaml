apiVersion: actions.github.com/v1alpha1
kind: EphemeralRunner
resource: ephemeralrunners
needsPods: untilRead
endsWithPod: true
cases:
  - name: running
    status: {phase: Running}
  - name: succeeded
    finished: true
    status: {phase: Succeeded}
  - name: failed
    finished: true
    status: {phase: Failed}
  - name: outdated
    finished: true
    status: {phase: Outdated}
