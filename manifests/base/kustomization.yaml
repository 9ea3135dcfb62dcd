# Sweeps the namespace that it is applied to, in dry run:
#
#   kubectl apply -k manifests/base -n NAMESPACE
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - rbac.yaml
  - cronjob.yaml
configMapGenerator:
  - name: podsweep
    files:
      - rules.yaml
    options:
      # Every run mounts the ConfigMap afresh, so a change reaches the next one.
      # A hashed name would only leave old copies behind.
      disableNameSuffixHash: true
labels:
  - pairs:
      app.kubernetes.io/name: podsweep
    includeTemplates: true
