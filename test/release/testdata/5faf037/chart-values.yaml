# Each document is a user's values, in forms that the release accepts.
enabled: true
nameOverride: podsweep-nightly
image: {repository: example.com/podsweep, digest: "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
timeZone: Europe/Berlin
dryRun: false
rules: "presets: [jobs, kpack]"
namespaces: [ci, team-1]
maxPerNamespace: 1
maxPerOwner: 1
pushgateway: {url: "https://pushgateway", caConfigMap: authority, caKey: root.pem}
archive: {enabled: true, retention: 30d, maxSize: 8Gi, skipLogsAfter: 6h}
serviceAccount: {name: sweeper, annotations: {example.com/role: sweeper}}
rbac: {presets: [kpack]}
openshift: true
affinity:
  nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: []}
  podAffinity: {}
  podAntiAffinity: {}
extraEnv:
  - {name: HTTPS_PROXY, value: "http://proxy:3128"}
  - {name: NO_PROXY, valueFrom: {configMapKeyRef: {name: proxy, key: except}}}
extraVolumes: [{name: notes, configMap: {name: notes}}]
extraVolumeMounts: [{name: notes, mountPath: /notes, readOnly: true, subPath: today, mountPropagation: None}]
---
fullnameOverride: site-podsweep
existingConfigMap: site-rules
allNamespaces: true
maxPerNamespace: unlimited
maxPerOwner: unlimited
pushgateway: {urlSecret: gateway, caSecret: authority}
archive: {enabled: true, existingClaim: logs, retention: 1w2d, maxSize: 1.5G, skipLogsAfter: 1h30m}
serviceAccount: {create: false, name: sweeper}
---
existingConfigMap: site-rules
rules: ""
namespaceSelector: team=ci
events: true
dryRun: false
