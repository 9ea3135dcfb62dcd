# One CronJob in each namespace that has a Kustomization here. A namespace
# leaves the dry run when its path changes.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: podsweep
  namespace: flux-system
spec:
  interval: 5m
  url: https://git.example.com/platform/podsweep.git
  ref:
    branch: main
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: podsweep-awx
  namespace: flux-system
spec:
  targetNamespace: awx
  path: ./manifests/overlays/enforcing
  interval: 30m
  prune: true
  sourceRef: {kind: GitRepository, name: podsweep}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: podsweep-airflow
  namespace: flux-system
spec:
  targetNamespace: airflow
  path: ./manifests/base
  interval: 30m
  prune: true
  sourceRef: {kind: GitRepository, name: podsweep}
