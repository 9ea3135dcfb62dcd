# A kpack Build, which builds again if its pod goes before it is read.
#
# The controller reads the image's digest from the pod, and creates the pod
# again if it is missing. A Build has finished when its condition Succeeded is
# True or False. Read in buildpacks-community/kpack at commit 0297c15.
version: 1
owners:
  - kind: Build.kpack.io
    resource: builds
    finishedWhen: >-
      owner.?status.?conditions.orValue([]).exists(c,
        c.type == "Succeeded" && c.status in ["True", "False"])
    finishedAt: >-
      owner.status.conditions.filter(c,
        c.type == "Succeeded" && c.status in ["True", "False"])[0].lastTransitionTime
    needsPods: untilRead
    endsWithPod: true
