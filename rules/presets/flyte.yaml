# Finished task pods of Flyte workflows that have ended.
#
# It relies on the owner, not on labels: a FlyteWorkflow of Flyte 1.x. A task
# fails if its pod disappears before Flyte has read it, so the workflow itself
# must have ended or be gone. Flyte's console links to a pod's logs, and a day
# leaves time to read them.
version: 1
rules:
  - name: flyte/finished
    phase: [Succeeded, Failed]
    ownerKind: FlyteWorkflow.flyte.lyft.com
    owner: [finished, gone]
    olderThan: 24h
