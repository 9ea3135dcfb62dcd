package metrics

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus/push"

	"podsweep/internal/text"
)

const attempts = 3

// Push sends the metrics of a run, and retries a temporary failure until ctx
// ends.
func Push(ctx context.Context, gateway *url.URL, run Run) error {
	// The library quotes its URL in errors, so the password is passed separately.
	public := *gateway
	public.User = nil
	address := strings.TrimRight(public.String(), "/")

	empty, err := emptyFamilies(run)
	if err != nil {
		return err
	}
	client := &gatewayClient{suffix: empty}
	pusher := push.New(address, run.Job).Client(client).Gatherer(gather(run)).
		Grouping("namespace", run.Namespace).Grouping("mode", run.Mode)
	if gateway.User != nil {
		password, _ := gateway.User.Password()
		pusher.BasicAuth(gateway.User.Username(), password)
	}
	for attempt := 1; ; attempt++ {
		// Add, unlike Push, leaves the last success in place after a failure.
		err := pusher.AddContext(ctx)
		if err == nil {
			return nil
		}
		if attempt == attempts || !client.retryable || ctx.Err() != nil {
			return fmt.Errorf("cannot push the metrics to %s: %s; check PODSWEEP_PUSHGATEWAY_URL and the Pushgateway", address, text.Clip(err.Error(), 300))
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Duration(attempt) * 500 * time.Millisecond):
		}
	}
}

var errRedirect = errors.New("it redirects in a way that would lose the metrics")

// A gatewayClient notes whether its last request can be retried.
type gatewayClient struct {
	// suffix is added to the body of each request.
	suffix    []byte
	retryable bool
}

func (c *gatewayClient) Do(original *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(original.Body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(original.Context(), original.Method, original.URL.String(), bytes.NewReader(append(body, c.suffix...)))
	if err != nil {
		return nil, err
	}
	request.Header = original.Header
	client := http.Client{CheckRedirect: func(next *http.Request, before []*http.Request) error {
		// Most redirects turn a POST into a GET, which would seem to succeed.
		if next.Method != http.MethodPost || len(before) > 3 {
			return errRedirect
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		c.retryable = !errors.Is(err, errRedirect)
		return nil, err
	}
	c.retryable = response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError
	// The library reads the whole body of an error.
	response.Body = struct {
		io.Reader
		io.Closer
	}{io.LimitReader(response.Body, 4096), response.Body}
	return response, nil
}
