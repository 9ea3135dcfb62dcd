package kube

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
)

// Nodes is the resource of GetNode.
var Nodes = Resource{GroupVersionResource: corev1.SchemeGroupVersion.WithResource("nodes")}

// GetNode reads a node. It returns ErrGone if there is none of this name.
func (c *Client) GetNode(ctx context.Context, name string) (*corev1.Node, error) {
	var node corev1.Node
	err := c.get(ctx, Nodes, "", name, func(ctx context.Context, request *rest.Request) error {
		err := request.Do(ctx).Into(&node)
		if err == nil && node.Name != name {
			return errWrongObject
		}
		return err
	})
	return &node, err
}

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
