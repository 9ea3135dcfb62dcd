apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: podsweep-archive
  labels:
    app.kubernetes.io/name: podsweep
  annotations:
    # It holds the only copy of the logs.
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
