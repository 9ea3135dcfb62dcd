apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "podsweep.metadata" . | nindent 2 }}
spec:
  schedule: {{ quote .Values.schedule }}
  suspend: {{ .Values.suspend }}
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 300
  successfulJobsHistoryLimit: 1
  failedJobsHistoryLimit: 2
  jobTemplate:
    spec:
      # The next run is the retry.
      backoffLimit: 0
      # Jitter and time-out, with two minutes to start, report and push.
      activeDeadlineSeconds: {{ add .Values.jitterSeconds .Values.timeoutSeconds 120 }}
      template:
        metadata:
          labels:
            {{- merge (include "podsweep.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 12 }}
          {{- with .Values.podAnnotations }}
          annotations:
            {{- toYaml . | nindent 12 }}
          {{- end }}
        spec:
          serviceAccountName: {{ include "podsweep.name" . }}
          restartPolicy: Never
          enableServiceLinks: false
          terminationGracePeriodSeconds: 30
          securityContext:
            {{- mergeOverwrite (include "podsweep.podSecurityContext" . | fromYaml) .Values.podSecurityContext | toYaml | nindent 12 }}
          {{- range $key, $value := pick .Values "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" }}
          {{- if $value }}
          {{- dict $key $value | toYaml | nindent 10 }}
          {{- end }}
          {{- end }}
          containers:
            - name: podsweep
              image: "{{ .Values.image.repository }}:{{ .Values.image.tag }}"
              imagePullPolicy: {{ .Values.image.pullPolicy }}
              args: [run]
              env:
                {{- range $name, $value := include "podsweep.settings" . | fromYaml }}
                {{- if $value }}
                - name: PODSWEEP_{{ $name }}
                  value: {{ quote $value }}
                {{- end }}
                {{- end }}
                {{- with .Values.pushgateway.urlSecret }}
                - name: PODSWEEP_PUSHGATEWAY_URL
                  valueFrom:
                    secretKeyRef:
                      name: {{ quote . }}
                      key: url
                {{- end }}
                - name: POD_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
              resources:
                {{- toYaml .Values.resources | nindent 16 }}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              terminationMessagePolicy: FallbackToLogsOnError
              volumeMounts:
                - name: rules
                  mountPath: /etc/podsweep
                  readOnly: true
                {{- if .Values.archive.enabled }}
                - name: archive
                  mountPath: /archive
                {{- end }}
          volumes:
            - name: rules
              configMap:
                name: {{ include "podsweep.name" . }}
            {{- if .Values.archive.enabled }}
            - name: archive
              persistentVolumeClaim:
                claimName: {{ .Values.archive.existingClaim | default (include "podsweep.name" .) | quote }}
            {{- end }}
