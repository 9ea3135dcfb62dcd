apiVersion: v2
name: podsweep
description: Removes the pods that nothing else will, and never one that is still needed
type: application
version: 0.1.0
kubeVersion: ">=1.29.0-0"
