# Finished pods of OpenShift builds that have ended.
#
# It relies on the owner, not on labels. A Build whose pod disappears too early
# ends with an error, so the Build itself must have ended or be gone. "oc logs"
# reads a build's log from the pod: it stays a day, and PODSWEEP_ARCHIVE_DIR can save
# the log for longer.
version: 1
rules:
  - name: openshift-builds/finished
    phase: [Succeeded, Failed]
    ownerKind: Build.build.openshift.io
    owner: [finished, gone]
    olderThan: 24h
