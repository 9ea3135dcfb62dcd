package kube

import (
	"context"
	"io"
	"time"
)

// StallTime is how long a request may receive no byte before it counts as hung.
const StallTime = 3 * time.Second

// An Observer hears of the requests that are made with a context. Its functions
// may be called often, from any goroutine, and even after a request has ended.
type Observer struct {
	// Sent is called when a request has had its turn under the rate limit.
	Sent func()
	// Stalled is called when a request has received no byte for StallTime.
	Stalled func()
}

type observerKey struct{}

// WithObserver returns a context whose requests are observed.
func WithObserver(ctx context.Context, o Observer) context.Context {
	return context.WithValue(ctx, observerKey{}, o)
}

// Sending tells the context's Observer of a request, and returns the timer that
// reports a stall. It returns nil if there is no Observer.
func Sending(ctx context.Context) *time.Timer {
	o, ok := ctx.Value(observerKey{}).(Observer)
	if !ok {
		return nil
	}
	o.Sent()
	return time.AfterFunc(StallTime, o.Stalled)
}

// A timedBody runs a timer while it waits for the server.
type timedBody struct {
	io.ReadCloser
	stall *time.Timer
}

func (b timedBody) Read(p []byte) (int, error) {
	b.stall.Reset(StallTime)
	defer b.stall.Stop()
	return b.ReadCloser.Read(p)
}
