# Finished shells of "oc debug", Lens, k9s and kubectl node-shell.
#
# None has an owner. OpenShift sets the annotation
# debug.openshift.io/source-resource. The others have only their names:
# node-shell-* from Lens, nsenter-* from kubectl node-shell, and k9s-shell-*.
# Nothing reads one after its shell has closed, so an hour is ample.
#
# Lens puts its shells in kube-system, which -A skips by default. To reach them,
# run this preset alone with -n kube-system.
#
# One that still runs after a day is reported, also that of "kubectl debug
# node/NAME". Most are privileged, but someone may be using it.
version: 1
rules:
  - name: debug-shells/openshift
    phase: [Succeeded, Failed]
    annotations: debug.openshift.io/source-resource
    owner: none
    olderThan: 1h
  - name: debug-shells/node
    phase: [Succeeded, Failed]
    podName: [node-shell-*, nsenter-*, k9s-shell-*]
    owner: none
    olderThan: 1h
  - name: debug-shells/openshift-running
    action: report
    phase: Running
    annotations: debug.openshift.io/source-resource
    owner: none
    olderThan: 24h
  - name: debug-shells/node-running
    action: report
    phase: Running
    podName: [node-shell-*, nsenter-*, k9s-shell-*, node-debugger-*]
    owner: none
    olderThan: 24h
