package sweep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
)

// sideRateFactor is how much faster than removals the side requests may go.
const sideRateFactor = 10

// A lane is the pace and the patience for one kind of request.
type lane struct {
	pace     *pace
	timeout  time.Duration
	attempts int
	// vital requests go to the API server itself, so a failure is a sign of its
	// health. Others may only show a broken kubelet or API group.
	vital bool
	// flight, if set, governs a request once it is sent, so that its answer is
	// still heard after the run is told to stop.
	flight context.Context
}

type lanes struct{ list, removal, lookup, log, event lane }

func newLanes(perSecond float64) lanes {
	side := newPace(sideRateFactor * perSecond)
	return lanes{
		// The API server gives up on a request after a minute.
		list:    lane{pace: newPace(math.Inf(1)), timeout: 65 * time.Second, attempts: longAttempts, vital: true},
		removal: lane{pace: newPace(perSecond), timeout: 15 * time.Second, attempts: longAttempts, vital: true},
		lookup:  lane{pace: side, timeout: 10 * time.Second, attempts: 4},
		log:     lane{pace: side, timeout: 2 * time.Minute, attempts: 3},
		event:   lane{pace: side, timeout: 5 * time.Second, attempts: 3},
	}
}

// A stoppedError is a request that was not sent, or not again, because the run
// is over.
type stoppedError struct {
	cause error
	// fault is what the attempt before met, if there was one.
	fault error
}

func (e stoppedError) Error() string { return e.cause.Error() + lastFault(e) }

func isStopped(err error) bool { return errors.As(err, new(stoppedError)) }

// lastFault says what a request was struggling with when the run ended.
func lastFault(err error) string {
	var stopped stoppedError
	if errors.As(err, &stopped) && stopped.fault != nil {
		return " (last fault: " + describe(stopped.fault) + ")"
	}
	return ""
}

// A delayedError is an answer that came with Retry-After.
type delayedError struct {
	error
	retryAfter time.Duration
}

func (e delayedError) Unwrap() error { return e.error }

// send makes one request, in its turn and within its time-out.
func (c *Cluster) send(ctx context.Context, l lane, request func(context.Context) error) error {
	if err := l.pace.wait(ctx, &c.brake); err != nil {
		return err
	}
	if l.flight != nil {
		ctx = l.flight
	}
	var retryAfter time.Duration
	attempt, cancel := context.WithTimeout(withRetryAfter(ctx, &retryAfter), l.timeout)
	defer cancel()
	err := request(attempt)
	switch {
	case err == nil:
		return nil
	case statusCode(err) != 0:
		return delayedError{err, retryAfter}
	case ctx.Err() != nil:
		return fmt.Errorf("no answer yet when %w", context.Cause(ctx))
	case attempt.Err() != nil:
		// The next attempt should not go down the same dead connection.
		utilnet.CloseIdleConnectionsFor(c.client.Client.Transport)
		return fmt.Errorf("no answer within %s", l.timeout)
	}
	return err
}
