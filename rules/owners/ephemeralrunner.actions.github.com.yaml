# A GitHub Actions runner, which is started again if its pod goes before it is read.
#
# It has finished in the phase Succeeded, Failed or Outdated. Its status has no
# time for that. The controller deletes a failed pod before it tries again. Read
# in actions/actions-runner-controller, for the API v1alpha1.
version: 1
owners:
  - kind: EphemeralRunner.actions.github.com
    resource: ephemeralrunners
    finishedWhen: owner.?status.?phase.orValue("") in ["Succeeded", "Failed", "Outdated"]
    needsPods: untilRead
    endsWithPod: true
