# The pods of the example in the README. Judge them with --at 2026-03-02.
kind: List
apiVersion: v1
items:
- metadata: {name: export-kxwgp, namespace: billing, creationTimestamp: 2026-02-17T23:00:00Z, ownerReferences: [{apiVersion: acme.example/v1, kind: Export, name: export-kxwgp, uid: e0, controller: true}]}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-18T00:00:00Z}}}]}
- metadata: {name: export-zt2xd, namespace: shop, creationTimestamp: 2026-02-18T19:00:00Z, ownerReferences: [{apiVersion: acme.example/v1, kind: Export, name: export-zt2xd, uid: e1, controller: true}]}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-18T20:00:00Z}}}]}
- metadata: {name: export-zb9tl, namespace: billing, creationTimestamp: 2026-02-19T15:00:00Z, ownerReferences: [{apiVersion: acme.example/v1, kind: Export, name: export-zb9tl, uid: e2, controller: true}]}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-19T16:00:00Z}}}]}
- metadata: {name: export-wkj5t, namespace: billing, creationTimestamp: 2026-02-20T11:00:00Z, ownerReferences: [{apiVersion: acme.example/v1, kind: Export, name: export-wkj5t, uid: e3, controller: true}]}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-20T12:00:00Z}}}]}
- metadata: {name: export-w9wtq, namespace: shop, creationTimestamp: 2026-02-21T07:00:00Z, ownerReferences: [{apiVersion: acme.example/v1, kind: Export, name: export-w9wtq, uid: e4, controller: true}]}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-21T08:00:00Z}}}]}
- metadata: {name: export-2gk2g, namespace: billing, creationTimestamp: 2026-02-22T03:00:00Z, ownerReferences: [{apiVersion: acme.example/v1, kind: Export, name: export-2gk2g, uid: e5, controller: true}]}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-22T04:00:00Z}}}]}
- metadata: {name: export-vq6b4, namespace: billing, creationTimestamp: 2026-02-22T23:00:00Z, ownerReferences: [{apiVersion: acme.example/v1, kind: Export, name: export-vq6b4, uid: e6, controller: true}]}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-23T00:00:00Z}}}]}
- metadata: {name: export-7dh7x, namespace: shop, creationTimestamp: 2026-02-23T19:00:00Z, ownerReferences: [{apiVersion: acme.example/v1, kind: Export, name: export-7dh7x, uid: e7, controller: true}]}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-23T20:00:00Z}}}]}
- metadata: {name: export-cm7b9, namespace: billing, creationTimestamp: 2026-02-24T15:00:00Z, ownerReferences: [{apiVersion: acme.example/v1, kind: Export, name: export-cm7b9, uid: e8, controller: true}]}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-24T16:00:00Z}}}]}
- metadata: {name: export-ltz6q, namespace: billing, creationTimestamp: 2026-02-25T11:00:00Z, ownerReferences: [{apiVersion: acme.example/v1, kind: Export, name: export-ltz6q, uid: e9, controller: true}]}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-25T12:00:00Z}}}]}
- metadata: {name: export-58rq6, namespace: shop, creationTimestamp: 2026-02-26T07:00:00Z, ownerReferences: [{apiVersion: acme.example/v1, kind: Export, name: export-58rq6, uid: e10, controller: true}]}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-26T08:00:00Z}}}]}
- metadata: {name: export-8xsgp, namespace: billing, creationTimestamp: 2026-02-27T03:00:00Z, ownerReferences: [{apiVersion: acme.example/v1, kind: Export, name: export-8xsgp, uid: e11, controller: true}]}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-27T04:00:00Z}}}]}
- metadata: {name: export-fcgtj, namespace: billing, creationTimestamp: 2026-02-27T23:00:00Z, ownerReferences: [{apiVersion: acme.example/v1, kind: Export, name: export-fcgtj, uid: e12, controller: true}]}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-28T00:00:00Z}}}]}
- metadata: {name: export-l4r72, namespace: shop, creationTimestamp: 2026-02-28T19:00:00Z, ownerReferences: [{apiVersion: acme.example/v1, kind: Export, name: export-l4r72, uid: e13, controller: true}]}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-28T20:00:00Z}}}]}
- metadata: {name: automation-job-4101-mrv9q, namespace: awx, creationTimestamp: 2026-02-24T23:00:00Z, labels: {ansible-awx: prod, ansible-awx-job-id: "4101"}}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-25T00:00:00Z}}}]}
- metadata: {name: automation-job-4102-xpwxr, namespace: awx, creationTimestamp: 2026-02-25T08:00:00Z, labels: {ansible-awx: prod, ansible-awx-job-id: "4102"}}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-25T09:00:00Z}}}]}
- metadata: {name: automation-job-4103-xkn4b, namespace: awx, creationTimestamp: 2026-02-25T17:00:00Z, labels: {ansible-awx: prod, ansible-awx-job-id: "4103"}}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-25T18:00:00Z}}}]}
- metadata: {name: automation-job-4104-lz45h, namespace: awx, creationTimestamp: 2026-02-26T02:00:00Z, labels: {ansible-awx: prod, ansible-awx-job-id: "4104"}}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-26T03:00:00Z}}}]}
- metadata: {name: automation-job-4105-5nwxx, namespace: awx, creationTimestamp: 2026-02-26T11:00:00Z, labels: {ansible-awx: prod, ansible-awx-job-id: "4105"}}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-26T12:00:00Z}}}]}
- metadata: {name: automation-job-4106-f52j2, namespace: awx, creationTimestamp: 2026-02-26T20:00:00Z, labels: {ansible-awx: prod, ansible-awx-job-id: "4106"}}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-26T21:00:00Z}}}]}
- metadata: {name: automation-job-4107-9xlmf, namespace: awx, creationTimestamp: 2026-02-27T05:00:00Z, labels: {ansible-awx: prod, ansible-awx-job-id: "4107"}}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-27T06:00:00Z}}}]}
- metadata: {name: automation-job-4108-dt2td, namespace: awx, creationTimestamp: 2026-02-27T14:00:00Z, labels: {ansible-awx: prod, ansible-awx-job-id: "4108"}}
  status: {phase: Succeeded, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-27T15:00:00Z}}}]}
- metadata: {name: train-p8drg, namespace: ml, creationTimestamp: 2026-02-20T23:00:00Z, labels: {app: trainer}}
  spec: {nodeName: gpu-1, restartPolicy: Never, containers: [{name: main, resources: {requests: {cpu: 8, memory: 32Gi, nvidia.com/gpu: 2}}}, {name: proxy}]}
  status: {phase: Running, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-21T00:00:00Z}}}, {name: proxy, state: {running: {}}}]}
- metadata: {name: train-bmr7r, namespace: ml, creationTimestamp: 2026-02-23T01:00:00Z, labels: {app: trainer}}
  spec: {nodeName: gpu-1, restartPolicy: Never, containers: [{name: main, resources: {requests: {cpu: 8, memory: 32Gi, nvidia.com/gpu: 2}}}, {name: proxy}]}
  status: {phase: Running, containerStatuses: [{name: main, state: {terminated: {exitCode: 0, finishedAt: 2026-02-23T02:00:00Z}}}, {name: proxy, state: {running: {}}}]}
- metadata: {name: web-fczz7, namespace: shop, creationTimestamp: 2026-02-25T19:00:00Z, labels: {app: web}}
  status: {phase: Running}
- metadata: {name: web-cq5xn, namespace: shop, creationTimestamp: 2026-02-25T19:00:00Z, labels: {app: web}}
  status: {phase: Running}
- metadata: {name: web-wlvkc, namespace: shop, creationTimestamp: 2026-02-25T19:00:00Z, labels: {app: web}}
  status: {phase: Running}
