rules: [{name: pending, phase: Pending, olderThan: 0s}]
