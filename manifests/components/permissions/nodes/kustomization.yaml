# Grants get on nodes, which only a ClusterRole can. Its name must differ in each
# namespace, and a component runs before the namespace is set, so it takes these lines:
#
#   namespace: awx
#   components: [manifests/components/permissions/nodes]
#   transformers: [manifests/components/permissions/nodes-name]
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - rbac.yaml
