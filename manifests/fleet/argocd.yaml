# One CronJob in each listed namespace, from an overlay in your own repository.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: podsweep
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - list:
        elements:
          # A namespace leaves the dry run when its path changes.
          - {namespace: awx, path: manifests/overlays/enforcing}
          - {namespace: airflow, path: manifests/base}
  template:
    metadata:
      name: podsweep-{{.namespace}}
    spec:
      project: default
      source:
        repoURL: https://git.example.com/platform/podsweep.git
        targetRevision: main
        path: "{{.path}}"
      destination:
        name: in-cluster
        namespace: "{{.namespace}}"
      syncPolicy:
        automated:
          prune: true
