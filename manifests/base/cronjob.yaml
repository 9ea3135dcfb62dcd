apiVersion: batch/v1
kind: CronJob
metadata:
  name: podsweep
spec:
  # There is no suspend here, so that an apply does not undo an emergency stop.
  schedule: "*/15 * * * *"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 300
  # The sweeper leaves no litter of its own.
  successfulJobsHistoryLimit: 1
  failedJobsHistoryLimit: 2
  jobTemplate:
    spec:
      # The next run is the retry.
      backoffLimit: 0
      # Jitter and time-out, with two minutes to start, report and push.
      activeDeadlineSeconds: 780
      template:
        # A mesh's sidecar does not end, so the Job would run to its deadline.
        metadata:
          labels:
            sidecar.istio.io/inject: "false"
            kuma.io/sidecar-injection: disabled
          annotations:
            linkerd.io/inject: disabled
            consul.hashicorp.com/connect-inject: "false"
            openservicemesh.io/sidecar-injection: disabled
            appmesh.k8s.aws/sidecarInjectorWebhook: disabled
        spec:
          serviceAccountName: podsweep
          restartPolicy: Never
          enableServiceLinks: false
          terminationGracePeriodSeconds: 30
          securityContext:
            runAsNonRoot: true
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: podsweep
              image: podsweep:latest
              imagePullPolicy: IfNotPresent
              args: [run]
              env:
                - name: PODSWEEP_DRY_RUN
                  value: "true"
                - name: PODSWEEP_RULES
                  value: /etc/podsweep
                - name: PODSWEEP_JITTER
                  value: 1m
                - name: PODSWEEP_TIMEOUT
                  value: 10m
                - name: POD_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
              # docs/benchmarks.md has the measurements behind these.
              resources:
                requests:
                  cpu: 50m
                  memory: 64Mi
                limits:
                  memory: 192Mi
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
          volumes:
            - name: rules
              configMap:
                name: podsweep
