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
{{- $presets := .Files.Get "presets.yaml" | fromYaml }}
{{- range .Values.rbac.presets }}
{{- if not (hasKey $presets .) }}
{{- fail (printf "rbac.presets: %q is not a preset; \"podsweep presets\" lists them" .) }}
{{- end }}
{{- range get $presets . }}
{{- if or (not $.Values.dryRun) (has "get" .verbs) }}
- {{ toJson . }}
{{- end }}
{{- end }}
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
    name: {{ include "podsweep.serviceAccountName" $.root | quote }}
    namespace: {{ $.root.Release.Namespace | quote }}
{{- end }}
{{- end }}
{{- end -}}
