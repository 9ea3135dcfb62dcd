# Any other job of Kubeflow may run the work again, so its pods stay until it is gone.
version: 1
owners:
  - kind: "*Job.kubeflow.org"
