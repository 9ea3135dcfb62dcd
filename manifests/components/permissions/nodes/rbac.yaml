# The API server refuses a name with %, so without ../nodes-name these cannot be
# applied, and cannot overwrite those of another namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "podsweep:%add nodes-name to transformers%:nodes"
  labels:
    app.kubernetes.io/name: podsweep
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "podsweep:%add nodes-name to transformers%:nodes"
  labels:
    app.kubernetes.io/name: podsweep
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: unset
subjects:
  - kind: ServiceAccount
    name: unset
    namespace: unset
