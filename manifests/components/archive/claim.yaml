apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: podsweep-archive
  labels:
    app.kubernetes.io/name: podsweep
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi
