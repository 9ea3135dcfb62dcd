{{/* A CronJob's name may have 52 characters. */}}
{{- define "podsweep.name" -}}
{{- if contains "podsweep" .Release.Name -}}
{{ .Release.Name | trunc 52 | trimSuffix "-" }}
{{- else -}}
{{ .Release.Name | trunc 43 | trimSuffix "-" }}-podsweep
{{- end -}}
{{- end -}}

{{- define "podsweep.labels" -}}
app.kubernetes.io/name: podsweep
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "podsweep.metadata" -}}
name: {{ include "podsweep.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "podsweep.labels" . | nindent 2 }}
{{- end -}}

{{/* The PODSWEEP_ variables, by name. toJson keeps a million from becoming 1e+06. */}}
{{- define "podsweep.settings" -}}
{{- $v := .Values -}}
{{- if and $v.namespaces (or $v.allNamespaces $v.namespaceSelector) -}}
{{- fail "namespaces cannot be combined with allNamespaces or namespaceSelector" -}}
{{- end -}}
RULES: /etc/podsweep
DRY_RUN: "{{ $v.dryRun }}"
NAMESPACE: {{ join "," $v.namespaces | quote }}
ALL_NAMESPACES: "{{ $v.allNamespaces }}"
NAMESPACE_SELECTOR: {{ $v.namespaceSelector | quote }}
EXCLUDE_NAMESPACES: {{ join "," $v.excludeNamespaces | default "none" | quote }}
RATE: {{ toJson $v.rate | trimAll "\"" | quote }}
MAX_DELETES: {{ toJson $v.maxDeletes | trimAll "\"" | quote }}
ABORT_ABOVE: {{ toJson $v.abortAbove | trimAll "\"" | quote }}
CONCURRENCY: "{{ int $v.concurrency }}"
PAGE_SIZE: "{{ int $v.pageSize }}"
TIMEOUT: "{{ int $v.timeoutSeconds }}s"
JITTER: "{{ int $v.jitterSeconds }}s"
PUSHGATEWAY_URL: {{ ternary $v.pushgateway.url "" (empty $v.pushgateway.urlSecret) | quote }}
PUSHGATEWAY_JOB: {{ $v.pushgateway.job | quote }}
ARCHIVE_DIR: {{ ternary "/archive" "" $v.archive.enabled | quote }}
EVENTS: "{{ $v.events }}"
LOG_LEVEL: {{ $v.logLevel }}
{{- end -}}

{{- define "podsweep.podSecurityContext" -}}
runAsNonRoot: true
seccompProfile:
  type: RuntimeDefault
{{- if .Values.archive.enabled }}
fsGroup: 65532
fsGroupChangePolicy: OnRootMismatch
{{- end }}
{{- end -}}

{{- define "podsweep.namespacedRules" -}}
- apiGroups: [""]
  resources: [pods]
  verbs: [list{{ if not .Values.dryRun }}, delete{{ end }}]
{{- if and .Values.archive.enabled (not .Values.dryRun) }}
- apiGroups: [""]
  resources: [pods/log]
  verbs: [get]
{{- end }}
{{- if and .Values.events (not .Values.dryRun) }}
- apiGroups: [""]
  resources: [events]
  verbs: [create]
{{- end }}
{{- with .Values.rbac.extraRules }}
{{ toYaml . }}
{{- end }}
{{- end -}}

{{/* A role and its binding. It takes root, kind, namespace and rules. */}}
{{- define "podsweep.grant" -}}
{{- $name := include "podsweep.name" .root -}}
{{- if ne .namespace .root.Release.Namespace -}}
{{- $name = printf "%s-%s" $name .root.Release.Namespace -}}
{{- end -}}
{{- range $kind := list .kind (print .kind "Binding") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: {{ $name }}
  {{- with $.namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "podsweep.labels" $.root | nindent 4 }}
{{- if eq $kind $.kind }}
rules:
  {{- toYaml $.rules | nindent 2 }}
{{- else }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $.kind }}
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "podsweep.name" $.root }}
    namespace: {{ $.root.Release.Namespace | quote }}
{{- end }}
{{- end }}
{{- end -}}
