# Any other job of Kubeflow, whose pods stay for as long as it exists.
#
# Kubeflow's job controllers create a missing pod again, and the work runs
# twice. How this kind shows its end is not known, so it never counts as
# finished.
version: 1
owners:
  - kind: "*Job.kubeflow.org"
    needsPods: untilFinished
