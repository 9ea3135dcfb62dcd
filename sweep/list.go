package sweep

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
)

// maxExpiries bounds how often in a row a continue token may expire.
const maxExpiries = 5

func (c *Cluster) lists(ctx context.Context, opts Options) ([]string, error) {
	switch {
	case opts.NamespaceSelector != "":
		return c.namespaces(ctx, opts.NamespaceSelector)
	case opts.AllNamespaces:
		return []string{""}, nil
	default:
		return slices.Compact(slices.Sorted(slices.Values(opts.Namespaces))), nil
	}
}

func (c *Cluster) namespaces(ctx context.Context, selector string) ([]string, error) {
	var names []string
	err := c.paginate(ctx, "namespaces", &query{labelSelector: selector},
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

// eachPod fetches the next page while this one is being judged.
func (c *Cluster) eachPod(ctx context.Context, q query, visit func(*corev1.Pod, int) error) error {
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
					q.fieldSelector, q.labelSelector = "", ""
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
func (c *Cluster) paginate(ctx context.Context, resource string, q *query,
	fetch func(context.Context, *rest.Request) (next string, err error), deliver func(),
) error {
	token, expiries := "", 0
	for {
		var next string
		err := c.do(ctx, c.lanes.list, func(ctx context.Context) (err error) {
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

func (c *Cluster) listRequest(resource string, q query, token string) *rest.Request {
	request := c.request(http.MethodGet).NamespaceIfScoped(q.namespace, q.namespace != "").Resource(resource).
		Param("limit", strconv.Itoa(c.limits.PageSize))
	for name, value := range map[string]string{"fieldSelector": q.fieldSelector, "labelSelector": q.labelSelector, "continue": token} {
		if value != "" {
			request.Param(name, value)
		}
	}
	return request
}
