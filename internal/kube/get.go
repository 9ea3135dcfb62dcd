package kube

import (
	"context"
	"errors"
	"net/http"

	"k8s.io/client-go/rest"
)

var errWrongObject = errors.New("the reply is not the object that was asked for")

// IsValidName reports whether a name from a pod can stand in a path.
func IsValidName(name string) bool {
	return name != "" && len(rest.IsValidPathSegmentName(name)) == 0
}

func (c *Client) get(ctx context.Context, resource Resource, namespace, name string, read func(context.Context, *rest.Request) error) error {
	err := c.lookUp(ctx, c.policies.lookup, func(ctx context.Context) error {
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
