package kube

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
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

// ReadPod returns a pod as the server writes it, and decoded. It lists the one
// pod, which needs no permission beyond a scan's. It returns ErrGone or
// ErrChanged if that version of the pod is not there.
func (c *Client) ReadPod(ctx context.Context, ref PodRef) (json.RawMessage, *corev1.Pod, error) {
	var list struct {
		Kind  string            `json:"kind"`
		Items []json.RawMessage `json:"items"`
	}
	q := Query{Namespace: ref.Namespace, FieldSelector: fields.OneTermEqualSelector("metadata.name", ref.Name).String()}
	err := c.do(ctx, c.policies.lookup, func(ctx context.Context) error {
		body, err := readBody(ctx, c.listRequest("pods", q, ""), runtime.ContentTypeJSON)
		if err == nil && (json.Unmarshal(body, &list) != nil || list.Kind != "PodList") {
			return errNotAList
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	if len(list.Items) == 0 {
		return nil, nil, ErrGone
	}
	var pod corev1.Pod
	if err := json.Unmarshal(list.Items[0], &pod); err != nil {
		return nil, nil, err
	}
	if pod.UID != ref.UID || pod.ResourceVersion != ref.ResourceVersion {
		return nil, nil, ErrChanged
	}
	return list.Items[0], &pod, nil
}

// readBody differs from DoRaw in that a refusal keeps the server's status.
func readBody(ctx context.Context, request *rest.Request, accept string) ([]byte, error) {
	result := request.SetHeader("Accept", accept).Do(ctx)
	body, _ := result.Raw()
	return body, result.Error()
}
