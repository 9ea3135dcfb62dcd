package kube

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strconv"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
)

// maxExpiries bounds how often in a row a continue token may expire.
const maxExpiries = 5

// A Query narrows a list. The selectors only save traffic: a list of pods that
// is too slow with them goes on without.
type Query struct {
	// Namespace is "" for all.
	Namespace, FieldSelector, LabelSelector string
}

// Namespaces returns the names of the namespaces with these labels.
func (c *Client) Namespaces(ctx context.Context, selector string) ([]string, error) {
	var names []string
	err := c.paginate(ctx, "namespaces", &Query{LabelSelector: selector},
		func(ctx context.Context, request *rest.Request) (string, error) {
			var list corev1.NamespaceList
			if err := request.Do(ctx).Into(&list); err != nil {
				return "", err
			}
			for i := range list.Items {
				names = append(names, list.Items[i].Name)
			}
			return list.Continue, nil
		}, func() {})
	if err != nil {
		return nil, fmt.Errorf("cannot list namespaces: %w", err)
	}
	return names, nil
}

// EachPod visits the pods of one list, with how many are known to follow. It
// fetches the next page while this one is being visited.
func (c *Client) EachPod(ctx context.Context, q Query, visit func(pod *corev1.Pod, following int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	pages := make(chan page)
	group.Go(func() error {
		defer close(pages)
		// Once a page is taken, the reader is done with the one before it.
		filling, spare := &bytes.Buffer{}, &bytes.Buffer{}
		var fetched page
		return c.paginate(ctx, "pods", &q,
			func(ctx context.Context, request *rest.Request) (next string, err error) {
				fetched, err = fetchPage(ctx, request, filling)
				if statusCode(err) == http.StatusGatewayTimeout || err != nil && ctx.Err() != nil {
					// To fill one page the server reads on until enough pods
					// match, which may take longer than a request is allowed.
					q.FieldSelector, q.LabelSelector = "", ""
				}
				return fetched.meta.Continue, err
			},
			func() {
				select {
				case pages <- fetched:
					filling, spare = spare, filling
				case <-ctx.Done():
				}
			})
	})
	group.Go(func() error {
		for p := range pages {
			if err := p.each(visit); err != nil {
				return err
			}
		}
		// A page may have been dropped.
		return context.Cause(ctx)
	})
	return group.Wait()
}

// paginate calls fetch for each page, again if need be, and then deliver.
// client-go's pager is not used, since it can fall back to one unpaged list.
func (c *Client) paginate(ctx context.Context, resource string, q *Query,
	fetch func(context.Context, *rest.Request) (next string, err error), deliver func(),
) error {
	token, expiries := "", 0
	for {
		var next string
		err := c.do(ctx, c.policies.list, func(ctx context.Context) (err error) {
			next, err = fetch(ctx, c.listRequest(resource, *q, token))
			return err
		})
		if fresh := statusOf(err).Continue; statusCode(err) == http.StatusGone && fresh != "" && expiries < maxExpiries {
			// The fresh token resumes from the same key.
			token, expiries = fresh, expiries+1
			continue
		}
		if err != nil {
			return err
		}
		// A page may be empty and still have a successor.
		if deliver(); next == "" {
			return nil
		}
		token, expiries = next, 0
	}
}

func (c *Client) listRequest(resource string, q Query, token string) *rest.Request {
	request := c.request(http.MethodGet).NamespaceIfScoped(q.Namespace, q.Namespace != "").Resource(resource).
		Param("limit", strconv.Itoa(c.pageSize))
	for name, value := range map[string]string{"fieldSelector": q.FieldSelector, "labelSelector": q.LabelSelector, "continue": token} {
		if value != "" {
			request.Param(name, value)
		}
	}
	return request
}
