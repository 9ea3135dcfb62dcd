package kube

import (
	"context"
	"errors"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
)

var errWrongObject = errors.New("the reply is not the object that was asked for")

// Nodes is the resource of GetNode.
var Nodes = Resource{GroupVersionResource: corev1.SchemeGroupVersion.WithResource("nodes")}

// IsValidName reports whether a name from a pod can stand in a path.
func IsValidName(name string) bool {
	return name != "" && len(rest.IsValidPathSegmentName(name)) == 0
}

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

func (c *Client) get(ctx context.Context, resource Resource, namespace, name string, read func(context.Context, *rest.Request) error) error {
	err := c.do(ctx, c.policies.lookup, func(ctx context.Context) error {
		return read(ctx, c.request(http.MethodGet).AbsPath(pathOf(resource.GroupVersion())).
			NamespaceIfScoped(namespace, resource.Namespaced).Resource(resource.Resource).Name(name))
	})
	if isGone(err, name) {
		return ErrGone
	}
	return err
}

// readBody differs from DoRaw in that a refusal keeps the server's status.
func readBody(ctx context.Context, request *rest.Request, accept string) ([]byte, error) {
	result := request.SetHeader("Accept", accept).Do(ctx)
	body, _ := result.Raw()
	return body, result.Error()
}
