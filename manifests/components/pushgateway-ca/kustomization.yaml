# Trusts a private CA for the Pushgateway. Create the ConfigMap
# podsweep-pushgateway-ca, with the certificate under the key ca.crt.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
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
                      # Unlike SSL_CERT_FILE, this adds to the image's public CAs.
                      - name: SSL_CERT_DIR
                        value: /etc/pushgateway-ca
                    volumeMounts:
                      - name: pushgateway-ca
                        mountPath: /etc/pushgateway-ca
                        readOnly: true
                volumes:
                  - name: pushgateway-ca
                    configMap:
                      name: podsweep-pushgateway-ca
                      items:
                        - {key: ca.crt, path: ca.crt}
