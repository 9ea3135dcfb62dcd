apiVersion: v1
kind: ServiceAccount
metadata:
  name: podsweep
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: podsweep
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, delete]
  # To read podsweep/keep and podsweep/ttl there. Without these, they are ignored.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
  - apiGroups: [batch]
    resources: [jobs, cronjobs]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: podsweep
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: podsweep
subjects:
  - kind: ServiceAccount
    name: podsweep
