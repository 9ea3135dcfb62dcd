# For a namespace with a quota on limits.cpu, which refuses a pod that sets none.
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
                    resources:
                      limits:
                        cpu: 500m
