{{- define "podsweep.namespacedRules" -}}
- apiGroups: [""]
  resources: [pods]
  verbs: [list{{ if not .Values.dryRun }}, delete{{ end }}]
{{- /* After an upgrade with --reuse-values, the value may be absent. */}}
{{- if dig "marks" true .Values.rbac }}
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get]
- apiGroups: [batch]
  resources: [jobs, cronjobs]
  verbs: [list]
{{- end }}
{{- if .Values.rbac.jobs }}
- apiGroups: [batch]
  resources: [jobs]
  verbs: [list{{ if not .Values.dryRun }}, delete{{ end }}]
{{- end }}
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
{{- if or (not $.Values.dryRun) (has "get" .verbs) (has "list" .verbs) }}
- {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}
{{- $owners := .Files.Get "ends-with-pod.yaml" | fromYaml }}
{{- $kinds := keys $owners | sortAlpha }}
{{- range .Values.rbac.endsWithPod }}
{{- if not (has . (append $kinds "all")) }}
{{- fail (printf "rbac.endsWithPod: %q is not a kind that needs it; write all, or choose from %s" . (join ", " $kinds)) }}
{{- end }}
{{- range ternary $kinds (list .) (eq . "all") }}
- apiGroups: [{{ (splitn "." 2 .)._1 }}]
  resources: [{{ get $owners . }}]
  verbs: [get]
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
