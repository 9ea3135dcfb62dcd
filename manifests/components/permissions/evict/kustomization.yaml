# For presets and rules that remove running pods.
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
          apiGroups: [""]
          resources: [pods/eviction]
          verbs: [create]
