# Finished pods left by "kubectl debug node/NAME".
#
# Older versions of kubectl give them no label, so this relies on kubectl's name
# for them and on the lack of an owner. One finishes when its shell is closed,
# and nothing reads it afterwards.
version: 1
rules:
  - name: node-debugger/finished
    phase: [Succeeded, Failed]
    podName: node-debugger-*
    owner: none
    olderThan: 1h
