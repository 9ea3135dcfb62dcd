# Any other job of Volcano, whose pods stay for as long as it exists.
#
# Volcano's job controller creates a missing pod again, and the work runs twice.
# How this kind shows its end is not known, so it never counts as finished.
version: 1
owners:
  - kind: "*Job.batch.volcano.sh"
    needsPods: untilFinished
