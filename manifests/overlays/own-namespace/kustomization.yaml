# Runs in the namespace podsweep and sweeps one other, whose quota then cannot keep
# it from starting. It is in dry run until you add the component ../../components/enforcing.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: podsweep
resources:
  - ../../base
  - namespace.yaml
patches:
  - patch: |-
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: podsweep
      spec:
        jobTemplate:
          spec:
            template:
              spec:
                containers:
                  - name: podsweep
                    env:
                      # The namespace to sweep. Change it here only.
                      - name: PODSWEEP_NAMESPACE
                        value: awx
# These move the Role and its binding to that namespace.
replacements:
  - source:
      kind: CronJob
      name: podsweep
      fieldPath: spec.jobTemplate.spec.template.spec.containers.[name=podsweep].env.[name=PODSWEEP_NAMESPACE].value
    targets:
      - select: {kind: Role, name: podsweep}
        fieldPaths: [metadata.namespace]
      - select: {kind: RoleBinding, name: podsweep}
        fieldPaths: [metadata.namespace]
  - source: {kind: ServiceAccount, name: podsweep, fieldPath: metadata.namespace}
    targets:
      - select: {kind: RoleBinding, name: podsweep}
        fieldPaths: [subjects.0.namespace]
        options: {create: true}
