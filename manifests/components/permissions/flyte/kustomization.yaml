# The preset flyte reads the owners of its pods.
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
          apiGroups: [flyte.lyft.com]
          resources: [flyteworkflows]
          verbs: [get]
