rules: [{name: older, phase: Succeeded, olderThan: 30d}]
