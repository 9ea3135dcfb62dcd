# The base, with an archive on a volume. It is in dry run, and so saves nothing,
# until you add the component ../../components/enforcing.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../base
components:
  - ../../components/archive
