# One CronJob for the whole cluster. It is in dry run until you add the
# component ../../components/enforcing.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: podsweep
resources:
  - ../../base
  - namespace.yaml
components:
  - ../../components/cluster-wide
