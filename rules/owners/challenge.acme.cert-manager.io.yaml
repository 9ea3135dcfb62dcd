# A Challenge of cert-manager, whose solver pod only answers HTTP requests.
#
# The result comes from the certificate authority, and never from the pod. This
# entry does not describe a Challenge's end. Read in cert-manager/cert-manager,
# for the API v1.
version: 1
owners:
  - kind: Challenge.acme.cert-manager.io
    resource: challenges
    needsPods: never
