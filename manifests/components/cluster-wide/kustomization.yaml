# Sweeps every namespace but kube-*, with a ClusterRole in place of the Role.
# The kustomization that uses it must set a namespace.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - rbac.yaml
patches:
  - patch: |-
      $patch: delete
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata:
        name: podsweep
  - patch: |-
      $patch: delete
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: podsweep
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
                      - name: PODSWEEP_ALL_NAMESPACES
                        value: "true"
