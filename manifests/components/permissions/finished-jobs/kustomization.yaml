# For the preset finished-jobs, and for your own rules that remove Jobs.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      kind: Role|ClusterRole
      name: podsweep
    patch: |-
      - op: add
        path: /rules/-
        value:
          apiGroups: [batch]
          resources: [jobs]
          verbs: [list, delete]
