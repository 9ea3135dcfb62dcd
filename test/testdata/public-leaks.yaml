# Leaks from public reports, of producers that no preset or owner entry names.
# Each is rebuilt from its report and its producer's source, as it would be nine
# days on, at 2026-01-10. Names and times are made up.
#
# test/should is model-labelled: go, be-reported or stay. An object that must stay
# is a neighbour of a leak, and has no report of its own.
kind: List
items:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: logs-core-qhzmwe
      namespace: humio
      annotations: {test/should: go, test/report: "https://github.com/humio/humio-operator/issues/512"}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {app.kubernetes.io/name: humio, app.kubernetes.io/instance: logs, app.kubernetes.io/managed-by: humio-operator}
      ownerReferences: [{apiVersion: core.humio.com/v1alpha1, kind: HumioCluster, name: logs, uid: logs, controller: true}]
    spec: {nodeName: node-1, restartPolicy: Always, containers: [{name: humio}]}
    status: {phase: Failed, reason: Evicted}
  - {apiVersion: core.humio.com/v1alpha1, kind: HumioCluster, metadata: {name: logs, namespace: humio, uid: logs}}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: kafka-1-x7k2p
      namespace: koperator
      annotations: {test/should: go, test/report: "https://github.com/banzaicloud/koperator/issues/326"}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {app: kafka, kafka_cr: kafka, brokerId: "1"}
      ownerReferences: &kafka [{apiVersion: kafka.banzaicloud.io/v1beta1, kind: KafkaCluster, name: kafka, uid: kafka, controller: true}]
    spec: {nodeName: node-1, restartPolicy: Never, containers: [{name: kafka}]}
    status: {phase: Failed, reason: Evicted}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: kafka-0-m4r9t
      namespace: koperator
      annotations: {test/should: stay}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {app: kafka, kafka_cr: kafka, brokerId: "0"}
      ownerReferences: *kafka
    spec: {nodeName: node-1, restartPolicy: Never, containers: [{name: kafka}]}
    status: {phase: Running, containerStatuses: [{name: kafka, state: {running: {}}}]}
  - {apiVersion: kafka.banzaicloud.io/v1beta1, kind: KafkaCluster, metadata: {name: kafka, namespace: koperator, uid: kafka}}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: snakejob-3f1c9a52-7be0-5d41-9c37-0a6e2d8b14f7
      namespace: snakemake
      annotations: {test/should: go, test/report: "https://github.com/snakemake/snakemake/pull/228"}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {app: snakemake}
    spec: {nodeName: node-1, restartPolicy: Never, containers: [{name: snakejob}]}
    status: {phase: Succeeded}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: snakejob-81d07c3e-22af-5b96-8e05-c94b7f6a3d10
      namespace: snakemake
      annotations: {test/should: stay}
      creationTimestamp: 2026-01-09T23:50:00Z
      labels: {app: snakemake}
    spec: {nodeName: node-1, restartPolicy: Never, containers: [{name: snakejob}]}
    status: {phase: Succeeded}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: code-exec-5e8a1b7c
      namespace: onyx
      annotations: {test/should: go, test/report: "https://github.com/onyx-dot-app/python-sandbox/pull/73"}
      creationTimestamp: 2026-01-01T00:00:00Z
    spec: {nodeName: node-1, restartPolicy: Never, containers: [{name: executor, command: [sleep, "3600"]}]}
    status: {phase: Succeeded}
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: bd-4c7e19a0b35d82f6-1
      namespace: wave
      uid: build
      annotations: {test/should: go, test/report: "https://github.com/seqeralabs/wave/pull/768"}
      creationTimestamp: 2026-01-01T00:00:00Z
    status: {failed: 1, conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded, lastTransitionTime: 2026-01-01T00:10:00Z}]}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: importer-disk-w8n5d
      namespace: cdi
      annotations: {test/should: be-reported, test/report: "https://github.com/kubevirt/containerized-data-importer/issues/463"}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {app: containerized-data-importer}
      ownerReferences: [{apiVersion: v1, kind: PersistentVolumeClaim, name: disk, uid: disk, controller: true}]
    spec: {nodeName: node-1, restartPolicy: Never, containers: [{name: importer}]}
    status: {phase: Succeeded}
  - {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: disk, namespace: cdi, uid: disk}}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: openscap-pod-9b2d6f0e
      namespace: compliance
      annotations: {test/should: be-reported, test/report: "https://github.com/ComplianceAsCode/compliance-operator/issues/447"}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {workload: scanner, targetNode: removed}
    spec: {restartPolicy: OnFailure, nodeSelector: {kubernetes.io/hostname: removed}, containers: [{name: log-collector}, {name: scanner}]}
    status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, lastTransitionTime: 2026-01-01T00:00:00Z}]}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: user-toil-6a0f-12-p2c8v
      namespace: toil
      annotations: {test/should: be-reported, test/report: "https://github.com/DataBiosphere/toil/issues/3498"}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {job-name: user-toil-6a0f-12, controller-uid: deleted}
    spec: {restartPolicy: Never, containers: [{name: runner}]}
    status: {phase: Pending}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: security-scan-runner-scan-h6j3q
      namespace: cis
      annotations: {test/should: be-reported, test/report: "https://github.com/rancher/cis-operator/issues/67"}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {run: sonobuoy-master, app.kubernetes.io/name: rancher-cis-benchmark, job-name: security-scan-runner-scan, controller-uid: deleted}
    spec: {nodeName: node-1, restartPolicy: Never, containers: [{name: rancher-cis-benchmark}]}
    status: {phase: Running, containerStatuses: [{name: rancher-cis-benchmark, state: {running: {}}}]}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: guest-0d5b8e47
      namespace: enterprise-gateway
      annotations: {test/should: be-reported, test/report: "https://github.com/jupyter-server/enterprise_gateway/issues/672"}
      creationTimestamp: 2026-01-01T00:00:00Z
      labels: {app: enterprise-gateway, component: kernel, kernel_id: 0d5b8e47}
    spec: {nodeName: node-1, restartPolicy: Never, containers: [{name: kernel}]}
    status: {phase: Running, containerStatuses: [{name: kernel, state: {running: {}}}]}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: guest-c71f2a93
      namespace: enterprise-gateway
      annotations: {test/should: stay}
      creationTimestamp: 2026-01-09T20:00:00Z
      labels: {app: enterprise-gateway, component: kernel, kernel_id: c71f2a93}
    spec: {nodeName: node-1, restartPolicy: Never, containers: [{name: kernel}]}
    status: {phase: Running, containerStatuses: [{name: kernel, state: {running: {}}}]}
