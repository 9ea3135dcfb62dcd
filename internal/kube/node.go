package kube

import (
	"time"

	corev1 "k8s.io/api/core/v1"
)

// NodeNotReady reports whether a node is not ready, and since when if it says so.
func NodeNotReady(node *corev1.Node) (notReady bool, since time.Time) {
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue {
			return false, time.Time{}
		}
		if condition.Type == corev1.NodeReady {
			return true, condition.LastTransitionTime.Time
		}
	}
	return true, time.Time{}
}
