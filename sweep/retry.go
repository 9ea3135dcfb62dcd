package sweep

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"time"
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
)

// do makes one request, again if need be.
func (c *Cluster) do(ctx context.Context, l lane, request func(context.Context) error) error {
	return c.retry(ctx, l, func() error { return c.send(ctx, l, request) })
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
