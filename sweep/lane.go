package sweep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync/atomic"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
)

const (
	firstBackOff = 250 * time.Millisecond
	maxBackOff   = 8 * time.Second
	// shortAttempts is for faults that seldom pass: a 500, or a server that
	// has never answered.
	shortAttempts = 4
	// longAttempts rides out a restart of the API server.
	longAttempts = 8
	// maxHopeless is how many requests may run out of attempts, with no success
	// anywhere in that time, before the server counts as away.
	maxHopeless = 3
	// sideRateFactor is how much faster than removals the side requests may go.
	sideRateFactor = 10
)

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

// retry repeats an attempt, with back-off, while its fault may pass.
func (c *Cluster) retry(ctx context.Context, l lane, attempt func() error) error {
	start := c.health.successes.Load()
	for n := 1; ; n++ {
		err := attempt()
		if err == nil {
			c.health.succeed()
			return nil
		}
		// A server that has just started forbids everything until it has read its roles.
		if !mayPass(err) && (!c.health.recovering.Load() || !isDeniedByRBAC(err)) {
			return err
		}
		down := isUnreachable(err) || l.vital && isOutage(err)
		if down {
			c.health.recovering.Store(true)
		}
		wait := backOff(n, err)
		if down || isThrottled(err) {
			c.brake.hold(wait)
		}
		if n >= c.attemptsFor(l, err) {
			if down && c.health.successes.Load() == start {
				c.health.hopeless.Add(1)
			}
			return err
		}
		if sleep(ctx, wait); ctx.Err() != nil {
			return stoppedError{context.Cause(ctx), err}
		}
	}
}

func backOff(attempt int, err error) time.Duration {
	wait := min(firstBackOff<<(attempt-1), maxBackOff)
	var delayed delayedError
	errors.As(err, &delayed)
	return max(wait+rand.N(wait/4), delayed.retryAfter)
}

func (c *Cluster) attemptsFor(l lane, err error) int {
	switch {
	case isInternalError(err) || !c.health.answered.Load():
		return min(l.attempts, shortAttempts)
	case isUnreachable(err):
		return longAttempts
	default:
		return l.attempts
	}
}

// health is what the requests so far show of the API server.
type health struct {
	// answered is set once the server has replied to anything.
	answered atomic.Bool
	// recovering is set from an outage until the next success.
	recovering          atomic.Bool
	successes, hopeless atomic.Int64
}

func (h *health) succeed() {
	h.successes.Add(1)
	h.recovering.Store(false)
	h.hopeless.Store(0)
}

var errAway = errors.New("the API server is out of reach")

// isAway reports whether more requests are pointless, given one that has failed.
func (h *health) isAway(err error) bool {
	return isUnreachable(err) || h.hopeless.Load() >= maxHopeless
}

// do makes one request, again if need be.
func (c *Cluster) do(ctx context.Context, l lane, request func(context.Context) error) error {
	return c.retry(ctx, l, func() error { return c.send(ctx, l, request) })
}
