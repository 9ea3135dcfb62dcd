apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podsweep
  labels:
    app.kubernetes.io/name: podsweep
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: podsweep
  labels:
    app.kubernetes.io/name: podsweep
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: podsweep
subjects:
  - kind: ServiceAccount
    name: podsweep
