apiVersion: v1
kind: Namespace
metadata:
  name: podsweep
  labels:
    pod-security.kubernetes.io/enforce: restricted
  annotations:
    # Deleting the namespace would delete an archive's claim in it.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
