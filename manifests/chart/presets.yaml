# What each preset needs besides list and delete on pods, for rbac.presets.
abandoned:
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get]}
  - {apiGroups: [batch.volcano.sh], resources: [jobs], verbs: [get]}
  - {apiGroups: [argoproj.io], resources: [workflows], verbs: [get]}
  - {apiGroups: [flyte.lyft.com], resources: [flyteworkflows], verbs: [get]}
  - {apiGroups: [kubeflow.org], resources: [jaxjobs, mpijobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs], verbs: [get]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [sparkapplications], verbs: [get]}
  - {apiGroups: [tekton.dev], resources: [taskruns], verbs: [get]}
actions-hooks: []
actions-runner: []
airbyte: []
airflow: []
any-producer: []
argo: []
argo-unlabelled:
  - {apiGroups: [argoproj.io], resources: [workflows], verbs: [get]}
awx: []
dead-members: []
dead-replicas: []
debug-shells: []
drone: []
finished-jobs:
  - {apiGroups: [batch], resources: [jobs], verbs: [list]}
  - {apiGroups: [batch], resources: [jobs], verbs: [delete]}
flyte:
  - {apiGroups: [flyte.lyft.com], resources: [flyteworkflows], verbs: [get]}
gitlab-runner: []
gitlab-runner-legacy: []
helm-tests: []
jenkins: []
jobs: []
kestra: []
kpack:
  - {apiGroups: [kpack.io], resources: [builds], verbs: [get]}
kubeflow:
  - {apiGroups: [kubeflow.org], resources: [jaxjobs, mpijobs, paddlejobs, pytorchjobs, tfjobs, xgboostjobs], verbs: [get]}
kubevirt: []
long-running: []
nextflow: []
node-debugger: []
openshift-builds:
  - {apiGroups: [build.openshift.io], resources: [builds], verbs: [get]}
orphaned-job-pods: []
spark: []
spark-operator:
  - {apiGroups: [spark.apache.org], resources: [sparkapplications], verbs: [get]}
  - {apiGroups: [sparkoperator.k8s.io], resources: [sparkapplications], verbs: [get]}
spring-tasks: []
stuck-agents:
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
stuck-pending: []
stuck-runners:
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
stuck-sidecars:
  - {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
stuck-terminating: []
tekton: []
unschedulable: []
volcano:
  - {apiGroups: [batch.volcano.sh], resources: [jobs], verbs: [get]}
woodpecker: []
