# Finished pods of kpack builds that have ended.
#
# It relies on the owner, not on labels. kpack creates a missing pod again
# until the Build holds the result, so the Build itself must have ended or be
# gone. The pod has the only copy of the build's log: it stays a day, and
# PODSWEEP_ARCHIVE_DIR can save the log for longer.
version: 1
rules:
  - name: kpack/finished
    phase: [Succeeded, Failed]
    ownerKind: Build.kpack.io
    owner: [finished, gone]
    olderThan: 24h
