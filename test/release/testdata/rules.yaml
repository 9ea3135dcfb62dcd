rules:
  - {name: old, phase: Succeeded, olderThan: 1d}
  - {name: orphans, phase: Failed, owner: gone, olderThan: 1d}
  - {name: running, action: report, phase: Running}
