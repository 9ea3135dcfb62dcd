# Saves each pod's manifest and logs on a volume before its removal.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - claim.yaml
patches:
  - target:
      kind: Role|ClusterRole
      name: podsweep
    patch: |-
      - op: add
        path: /rules/-
        value:
          apiGroups: [""]
          resources: [pods/log]
          verbs: [get]
  - patch: |-
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: podsweep
      spec:
        jobTemplate:
          spec:
            template:
              spec:
                securityContext:
                  fsGroup: 65532
                  # Otherwise every mount opens the saved files to the group.
                  fsGroupChangePolicy: OnRootMismatch
                containers:
                  - name: podsweep
                    env:
                      - name: PODSWEEP_ARCHIVE_DIR
                        value: /archive
                    volumeMounts:
                      - name: archive
                        mountPath: /archive
                volumes:
                  - name: archive
                    persistentVolumeClaim:
                      claimName: podsweep-archive
