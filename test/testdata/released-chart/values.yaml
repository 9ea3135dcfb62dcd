image:
  repository: podsweep
  tag: latest
  pullPolicy: IfNotPresent
imagePullSecrets: []

schedule: "*/15 * * * *"
suspend: false

# Nothing is removed until this is false.
dryRun: true

# The rules file, as text: --set-file rules=rules.yaml. As values of its own,
# Helm would rewrite a label's True or 010, and drop an unquoted !keep.
rules: |
  version: 1
  presets: [awx, airflow, argo]

# With none of these three, the release's own namespace is swept.
namespaces: []
allNamespaces: false
namespaceSelector: ""
excludeNamespaces: ["kube-*"]

# docs/settings.md explains these.
rate: 20
maxDeletes: 1000
abortAbove: "off"
concurrency: 32
pageSize: 500
# In seconds, because the Job's deadline is worked out from them.
timeoutSeconds: 600
jitterSeconds: 60
events: false
logLevel: info

pushgateway:
  url: ""
  # For a URL with a password: a Secret that has it under the key "url".
  urlSecret: ""
  job: podsweep

archive:
  enabled: false
  # Without this the chart makes a claim, which outlives the release.
  existingClaim: ""
  size: 10Gi
  storageClassName: ""

rbac:
  create: true
  # What the rules need beyond listing and deleting pods, in the form that
  # "podsweep rbac" prints. The archive's and the events' needs are added for you.
  extraRules: []
  # The same for cluster-scoped resources, such as get on nodes.
  extraClusterRules: []

# docs/performance.md has the measurements behind these.
resources:
  requests:
    cpu: 50m
    memory: 64Mi
  limits:
    memory: 192Mi

podLabels: {}
podAnnotations: {}
# Merged over the settings that the restricted Pod Security level asks for.
podSecurityContext: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
