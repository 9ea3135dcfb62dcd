package kube

import (
	"context"
	"fmt"
	"time"
)

// A sender paces, times out and retries the requests to one API server.
type sender struct {
	backoff sharedBackoff
	health  serverHealth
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
	if err := policy.pacer.wait(ctx, &s.backoff); err != nil {
		return err
	}
	var retryAfter time.Duration
	attempt, cancel := context.WithTimeout(withRetryAfter(inFlight, &retryAfter), policy.timeout)
	defer cancel()
	err := request(attempt)
	switch {
	case err == nil:
		return nil
	case statusCode(err) != 0:
		return retryAfterError{err, retryAfter}
	case inFlight.Err() != nil:
		return fmt.Errorf("no answer yet when %w", context.Cause(inFlight))
	case attempt.Err() != nil:
		if s.onTimeout != nil {
			s.onTimeout()
		}
		return fmt.Errorf("no answer within %s", policy.timeout)
	}
	return err
}

// A retryAfterError is a refusal, with the delay that the server asked for.
type retryAfterError struct {
	error
	delay time.Duration
}

func (e retryAfterError) Unwrap() error { return e.error }
