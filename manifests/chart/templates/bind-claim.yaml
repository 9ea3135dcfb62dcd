{{- /*
Many storage classes bind a claim only once a pod uses it, and "helm --wait" waits
for that. This Job is that pod. It only prints the version, and the first upgrade
that finds the claim bound removes it. A hook would not do: it runs before the
claim exists, or after the wait.
*/}}
{{- define "podsweep.bindingPod" -}}
metadata:
  {{- include "podsweep.podMetadata" . | nindent 2 }}
spec:
  {{- include "podsweep.podSpec" . | nindent 2 }}
  automountServiceAccountToken: false
  containers:
    - {{ include "podsweep.container" . | nindent 6 | trim }}
      args: [--version]
      volumeMounts:
        - name: archive
          mountPath: /archive
  volumes:
    - name: archive
      persistentVolumeClaim:
        claimName: {{ include "podsweep.name" . }}
{{- end }}

{{- if and (include "podsweep.enabled" .) .Values.archive.enabled (not .Values.archive.existingClaim) }}
{{- $name := include "podsweep.name" . }}
{{- if lookup "v1" "PersistentVolumeClaim" .Release.Namespace $name | dig "status" "phase" "" | ne "Bound" }}
{{- $pod := include "podsweep.bindingPod" . }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- /* A Job's pod cannot be changed, so another pod needs another name. */}}
  name: {{ $name }}-bind-{{ sha256sum $pod | trunc 5 }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "podsweep.labels" . | nindent 4 }}
spec:
  template:
    {{- $pod | nindent 4 }}
{{- end }}
{{- end }}
