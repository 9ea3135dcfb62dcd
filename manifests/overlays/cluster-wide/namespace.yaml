apiVersion: v1
kind: Namespace
metadata:
  name: podsweep
  labels:
    pod-security.kubernetes.io/enforce: restricted
