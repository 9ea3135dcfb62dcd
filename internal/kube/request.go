package kube

import (
	"context"
	"fmt"
	"net/http"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
)

// A sender paces, times out and retries the requests to one API server.
type sender struct {
	backoff     sharedBackoff
	health      serverHealth
	concurrency concurrencyLimit
	transport   http.RoundTripper
}

// do makes one request, again if need be.
func (s *sender) do(ctx context.Context, policy requestPolicy, request func(context.Context) error) error {
	return s.retry(ctx, policy, func() error { return s.send(ctx, ctx, policy, request) })
}

// lookUp is like do, but the policy's time-out covers all attempts. It starts
// with the first, so waiting for the rate limit does not count.
func (s *sender) lookUp(ctx context.Context, policy requestPolicy, request func(context.Context) error) error {
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	var timer *time.Timer
	var last error
	err := s.do(limited, policy, func(attempt context.Context) error {
		if timer == nil {
			timer = time.AfterFunc(policy.timeout, cancel)
		}
		last = request(attempt)
		return last
	})
	if timer == nil || timer.Stop() || err == nil || ctx.Err() != nil {
		return err
	}
	if statusCode(last) != 0 {
		return last
	}
	s.closeIdleConnections()
	return timeoutError{policy.timeout}
}

// send makes one attempt. It waits for its turn until ctx ends, and for the
// answer until inFlight does or the policy's time is up.
func (s *sender) send(ctx, inFlight context.Context, policy requestPolicy, request func(context.Context) error) error {
	seat, err := s.concurrency.acquire(ctx)
	if err != nil {
		return err
	}
	defer seat.release()
	if err := policy.pacer.wait(ctx, &s.backoff, 1+policy.extraTokens); err != nil {
		return err
	}
	seat.markSent()
	state, start := &attemptState{seat: seat, stall: Sending(ctx)}, time.Now()
	if state.stall != nil {
		defer state.stall.Stop()
	}
	attempt, cancel := context.WithTimeout(withAttemptState(inFlight, state), policy.timeout)
	defer cancel()
	switch err = request(attempt); {
	case err == nil:
		s.concurrency.succeeded()
		return nil
	case statusCode(err) != 0:
		return refusalError{error: err, retryAfter: state.retryAfter, took: time.Since(start), alone: isThrottled(err) && seat.throttled()}
	case inFlight.Err() != nil:
		return fmt.Errorf("no answer yet when %w", context.Cause(inFlight))
	case attempt.Err() != nil:
		s.closeIdleConnections()
		return timeoutError{policy.timeout}
	}
	return err
}

// closeIdleConnections keeps the attempt after a time-out off a dead connection.
func (s *sender) closeIdleConnections() {
	if s.transport != nil {
		utilnet.CloseIdleConnectionsFor(s.transport)
	}
}

// A refusalError is the server's answer to an attempt that failed.
type refusalError struct {
	error
	retryAfter, took time.Duration
	// alone is set for a 429 that came with no other request in flight.
	alone bool
}

func (e refusalError) Unwrap() error { return e.error }

type timeoutError struct{ after time.Duration }

func (e timeoutError) Error() string { return fmt.Sprint("no answer within ", e.after) }
