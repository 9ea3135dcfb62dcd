package kube

import (
	"context"
	"fmt"
	"time"
)

// A sender paces, times out and retries the requests to one API server.
type sender struct {
	backoff     sharedBackoff
	health      serverHealth
	concurrency concurrencyLimit
	// onTimeout, if set, is called after a request has had no answer in time.
	onTimeout func()
}

// do makes one request, again if need be.
func (s *sender) do(ctx context.Context, policy requestPolicy, request func(context.Context) error) error {
	return s.retry(ctx, policy, func() error { return s.send(ctx, ctx, policy, request) })
}

// send makes one attempt. It waits for its turn until ctx ends, and for the
// answer until inFlight does or the policy's time is up.
func (s *sender) send(ctx, inFlight context.Context, policy requestPolicy, request func(context.Context) error) error {
	seat, err := s.concurrency.acquire(ctx)
	if err != nil {
		return err
	}
	defer seat.release()
	if err := policy.pacer.wait(ctx, &s.backoff); err != nil {
		return err
	}
	seat.markSent()
	state, start := &attemptState{seat: seat}, time.Now()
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
		if s.onTimeout != nil {
			s.onTimeout()
		}
		return timeoutError{policy.timeout}
	}
	return err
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
