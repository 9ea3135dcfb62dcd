{{/*
A mesh's sidecar does not end, so the Job would run to its deadline. A key that
the user sets in either place is left out, because Istio prefers the label.
*/}}
{{- define "podsweep.podMetadata" -}}
{{- $labels := dict "sidecar.istio.io/inject" "false" "kuma.io/sidecar-injection" "disabled" -}}
{{- $annotations := dict
  "linkerd.io/inject" "disabled"
  "consul.hashicorp.com/connect-inject" "false"
  "openservicemesh.io/sidecar-injection" "disabled"
  "appmesh.k8s.aws/sidecarInjectorWebhook" "disabled" -}}
{{- range keys .Values.podLabels .Values.podAnnotations -}}
{{- $_ := unset $labels . -}}
{{- $_ := unset $annotations . -}}
{{- end -}}
labels:
  {{- merge (include "podsweep.labels" . | fromYaml) .Values.podLabels $labels | toYaml | nindent 2 }}
annotations:
  {{- merge $annotations .Values.podAnnotations | toYaml | nindent 2 }}
{{- end -}}

{{- define "podsweep.podSecurityContext" -}}
runAsNonRoot: true
seccompProfile:
  type: RuntimeDefault
{{- if .Values.archive.enabled }}
{{- if not .Values.openshift }}
fsGroup: 65532
{{- end }}
fsGroupChangePolicy: OnRootMismatch
{{- end }}
{{- end -}}

{{/* What the pods of the CronJob and of the claim's Job have in common. */}}
{{- define "podsweep.podSpec" -}}
serviceAccountName: {{ include "podsweep.serviceAccountName" . | quote }}
restartPolicy: Never
enableServiceLinks: false
terminationGracePeriodSeconds: 30
securityContext:
  {{- mergeOverwrite (include "podsweep.podSecurityContext" . | fromYaml) .Values.podSecurityContext | toYaml | nindent 2 }}
{{- range $key, $value := pick .Values "imagePullSecrets" "priorityClassName" "nodeSelector" "affinity" "tolerations" }}
{{- if $value }}
{{ dict $key $value | toYaml }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "podsweep.container" -}}
name: podsweep
{{- with .Values.image }}
image: "{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}"
imagePullPolicy: {{ .pullPolicy }}
{{- end }}
resources:
  {{- toYaml .Values.resources | nindent 2 }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
terminationMessagePolicy: FallbackToLogsOnError
{{- end -}}

{{- define "podsweep.volumeMounts" -}}
- name: rules
  mountPath: /etc/podsweep
  readOnly: true
{{- if .Values.archive.enabled }}
- name: archive
  mountPath: /archive
{{- end }}
{{- if or .Values.pushgateway.caConfigMap .Values.pushgateway.caSecret }}
- name: pushgateway-ca
  mountPath: /etc/pushgateway-ca
  readOnly: true
{{- end }}
{{- with .Values.extraVolumeMounts }}
{{ toYaml . }}
{{- end }}
{{- end -}}

{{- define "podsweep.volumes" -}}
- name: rules
  configMap:
    name: {{ .Values.existingConfigMap | default (include "podsweep.name" .) | quote }}
{{- if .Values.archive.enabled }}
- name: archive
  persistentVolumeClaim:
    claimName: {{ .Values.archive.existingClaim | default (include "podsweep.name" .) | quote }}
{{- end }}
{{- with .Values.pushgateway }}
{{- if or .caConfigMap .caSecret }}
- name: pushgateway-ca
  {{- if .caConfigMap }}
  configMap:
    name: {{ quote .caConfigMap }}
  {{- else }}
  secret:
    secretName: {{ quote .caSecret }}
  {{- end }}
    {{- /* Only this key, since a Secret may hold the server's private key too. */}}
    items:
      - key: {{ .caKey | default "ca.crt" | quote }}
        path: ca.crt
{{- end }}
{{- end }}
{{- with .Values.extraVolumes }}
{{ toYaml . }}
{{- end }}
{{- end -}}
