package sweep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"golang.org/x/time/rate"
	utilnet "k8s.io/apimachinery/pkg/util/net"
)

const (
	firstBackOff = 250 * time.Millisecond
	maxBackOff   = 8 * time.Second
	// shortAttempts is for faults that seldom pass: a 500, or a server that
	// has never answered.
	shortAttempts = 4
	// sideRateFactor is how much faster than removals the side requests may go.
	sideRateFactor = 10
)

// A lane is the pace and the patience for one kind of request.
type lane struct {
	limiter  *rate.Limiter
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
	side := newLimiter(sideRateFactor * perSecond)
	return lanes{
		// The API server gives up on a request after a minute.
		list:    lane{limiter: newLimiter(math.Inf(1)), timeout: 65 * time.Second, attempts: 8, vital: true},
		removal: lane{limiter: newLimiter(perSecond), timeout: 15 * time.Second, attempts: 8, vital: true},
		lookup:  lane{limiter: side, timeout: 10 * time.Second, attempts: 4},
		log:     lane{limiter: side, timeout: 2 * time.Minute, attempts: 3},
		event:   lane{limiter: side, timeout: 5 * time.Second, attempts: 3},
	}
}

// newLimiter allows half of the promised burst, which leaves room for requests
// that bunch up on their way to the server.
func newLimiter(perSecond float64) *rate.Limiter {
	if math.IsInf(perSecond, 1) {
		return rate.NewLimiter(rate.Inf, 1)
	}
	return rate.NewLimiter(rate.Limit(perSecond), int(min(max(1, perSecond/2), math.MaxInt32)))
}

// A brake holds every request back while the server is overloaded.
type brake struct {
	mu    sync.Mutex
	until time.Time
}

func (b *brake) hold(d time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if until := time.Now().Add(d); until.After(b.until) {
		b.until = until
	}
}

func (b *brake) left() time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	return time.Until(b.until)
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

func sleep(ctx context.Context, d time.Duration) {
	if d <= 0 {
		return
	}
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// waitTurn takes its turn again after a hold, or the workers that had one
// would all go at once.
func (c *Cluster) waitTurn(ctx context.Context, l lane) error {
	for ctx.Err() == nil {
		if hold := c.brake.left(); hold > 0 {
			sleep(ctx, hold)
			continue
		}
		sleep(ctx, l.limiter.Reserve().Delay())
		if ctx.Err() == nil && c.brake.left() <= 0 {
			return nil
		}
	}
	return stoppedError{cause: context.Cause(ctx)}
}

// A delayedError is an answer that came with Retry-After.
type delayedError struct {
	error
	retryAfter time.Duration
}

func (e delayedError) Unwrap() error { return e.error }

// send makes one request, in its turn and within its time-out.
func (c *Cluster) send(ctx context.Context, l lane, request func(context.Context) error) error {
	if err := c.waitTurn(ctx, l); err != nil {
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
	for n := 1; ; n++ {
		err := attempt()
		if err == nil {
			c.recovering.Store(false)
			return nil
		}
		// A server that has just started forbids everything until it has read its roles.
		if !mayPass(err) && (!c.recovering.Load() || !isDeniedByRBAC(err)) {
			return err
		}
		if l.vital && isOutage(err) {
			c.recovering.Store(true)
		}
		wait := min(firstBackOff<<(n-1), maxBackOff)
		wait += rand.N(wait / 4)
		var delayed delayedError
		if errors.As(err, &delayed) {
			wait = max(wait, delayed.retryAfter)
		}
		if isThrottled(err) || l.vital && !isInternalError(err) {
			c.brake.hold(wait)
		}
		if n >= l.attempts || n >= shortAttempts && (isInternalError(err) || !c.answered.Load()) {
			return err
		}
		if sleep(ctx, wait); ctx.Err() != nil {
			return stoppedError{context.Cause(ctx), err}
		}
	}
}

// do makes one request, again if need be.
func (c *Cluster) do(ctx context.Context, l lane, request func(context.Context) error) error {
	return c.retry(ctx, l, func() error { return c.send(ctx, l, request) })
}
