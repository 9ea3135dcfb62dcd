# Ends the dry run.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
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
                containers:
                  - name: podsweep
                    env:
                      - name: PODSWEEP_DRY_RUN
                        value: "false"
