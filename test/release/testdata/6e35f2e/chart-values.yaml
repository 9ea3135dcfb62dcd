# Each document is a user's values, in forms that the release accepts.
image: {repository: example.com/podsweep, tag: v1, pullPolicy: Always}
imagePullSecrets: [{name: registry}]
schedule: "@hourly"
suspend: true
dryRun: false
rules: "presets: [jobs]"
namespaces: [ci, team-1]
excludeNamespaces: []
rate: 0.5
maxDeletes: 1
abortAbove: 1
concurrency: 1
pageSize: 1
timeoutSeconds: 1
jitterSeconds: 0
events: true
logLevel: debug
pushgateway: {url: "http://pushgateway:9091", job: nightly}
archive: {enabled: true, size: 1Gi, storageClassName: fast}
rbac:
  extraRules: [{apiGroups: [batch], resources: [jobs], verbs: [get]}]
  extraClusterRules: [{apiGroups: [""], resources: [nodes], verbs: [get]}]
resources: {limits: {cpu: 1, memory: 1Gi}}
podLabels: {team: ops}
podAnnotations: {note: text}
podSecurityContext: {runAsUser: 1000}
priorityClassName: low
nodeSelector: {pool: system}
tolerations: [{operator: Exists}]
global: {anything: true}
---
image: {pullPolicy: Never}
allNamespaces: true
excludeNamespaces: ["kube-*", ops]
rate: unlimited
maxDeletes: unlimited
concurrency: 1000
pageSize: 100000
logLevel: warn
pushgateway: {urlSecret: gateway}
archive: {enabled: true, existingClaim: logs}
rbac: {create: false}
---
namespaceSelector: team=ci
rate: "0.5"
logLevel: error
pushgateway: {url: "https://pushgateway"}
