apiVersion: v2
name: podsweep
description: Removes the pods that nothing else will, and never one that is still needed
type: application
# A release sets both from its tag. appVersion is the default tag of the image.
version: 0.3.0
appVersion: latest
kubeVersion: ">=1.29.0-0"
