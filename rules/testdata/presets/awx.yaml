kind: List
items:
  - metadata:
      name: succeeded
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {ansible-awx: "x", ansible-awx-job-id: "1"}
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T22:00:00Z}}}]
  - metadata:
      name: failed
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {ansible-awx: "x", ansible-awx-job-id: "1"}
    status:
      phase: Failed
      containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-08T23:00:00Z}}}]
  - metadata:
      name: owned
      annotations: {podsweep/expect: delete}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {ansible-awx: "x", ansible-awx-job-id: "1"}
      ownerReferences: [{apiVersion: awx.ansible.com/v1beta1, kind: AWX, name: awx, controller: true}]
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T22:00:00Z}}}]
  - metadata:
      name: running
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {ansible-awx: "x", ansible-awx-job-id: "1"}
    status: {phase: Running}
  - metadata:
      name: just-ended
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {ansible-awx: "x", ansible-awx-job-id: "1"}
    status:
      phase: Succeeded
      containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-01-09T23:59:00Z}}}]
  - metadata:
      name: debugging
      annotations: {podsweep/expect: keep}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {ansible-awx: "x", ansible-awx-job-id: "1"}
    status:
      phase: Failed
      containerStatuses: [{name: main, state: {terminated: {exitCode: 1, finishedAt: 2026-01-09T01:00:00Z}}}]
  - metadata:
      name: automation-job-7-unlabelled
      annotations: {podsweep/expect: keep, test/removed-by: any-producer}
      creationTimestamp: 2026-01-01T00:00:00Z
    status: {phase: Succeeded}
  - metadata:
      name: awx-migration
      annotations: {podsweep/expect: keep, test/removed-by: any-producer}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {ansible-awx: "x"}
    status: {phase: Succeeded}
