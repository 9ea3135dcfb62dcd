# Use this in place of archive on OpenShift. Its restricted-v2 refuses a fixed
# fsGroup, and assigns one from the namespace's range.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
components:
  - ../archive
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
                securityContext:
                  fsGroup: null
