# Names the role and its binding podsweep:NAMESPACE:nodes, and binds this install's
# ServiceAccount. A selector also matches the name that an object had at first.
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: podsweep-nodes-name
replacements:
  - source: {kind: ServiceAccount, name: podsweep, fieldPath: metadata.name}
    targets:
      - select: {kind: ClusterRoleBinding, name: "podsweep:%add nodes-name to transformers%:nodes"}
        fieldPaths: [subjects.0.name]
  - source: {kind: ServiceAccount, name: podsweep, fieldPath: metadata.namespace}
    targets:
      - select: {kind: ClusterRoleBinding, name: "podsweep:%add nodes-name to transformers%:nodes"}
        fieldPaths: [subjects.0.namespace]
      - select: {name: "podsweep:%add nodes-name to transformers%:nodes"}
        fieldPaths: [metadata.name]
        options: {delimiter: ":", index: 1}
  - source: {kind: ClusterRole, name: "podsweep:%add nodes-name to transformers%:nodes", fieldPath: metadata.name}
    targets:
      - select: {kind: ClusterRoleBinding, name: "podsweep:%add nodes-name to transformers%:nodes"}
        fieldPaths: [roleRef.name]
