owners:
  - {kind: Simulation.example.com, resource: simulations, finishedWhen: owner.status.done, finishedAt: owner.status.end}
rules:
  - {name: simulations, ownerKind: Simulation.example.com, owner: finished, olderThan: 1d}
