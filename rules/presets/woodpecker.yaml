# Finished step pods of Woodpecker CI.
#
# They have no owner. Later 3.x agents set the label woodpecker-ci.org/step;
# older ones set only step, on a pod named wp-*. An agent removes its pods when
# the workflow ends, and forgets them if it restarts, so after a day nothing
# will read one. A forgotten service keeps running, and is reported.
#
# The workflow's Secrets, Services and volume claim have no owner either, and
# stay.
version: 1
rules:
  - name: woodpecker/finished
    phase: [Succeeded, Failed]
    labels: woodpecker-ci.org/step
    owner: none
    olderThan: 24h
  - name: woodpecker/finished-legacy
    phase: [Succeeded, Failed]
    podName: wp-*
    labels: step,!woodpecker-ci.org/step
    owner: none
    olderThan: 24h
  - name: woodpecker/running
    action: report
    phase: Running
    labels: woodpecker-ci.org/step
    owner: none
    olderThan: 24h
  - name: woodpecker/running-legacy
    action: report
    phase: Running
    podName: wp-*
    labels: step,!woodpecker-ci.org/step
    owner: none
    olderThan: 24h
