package kube

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"time"
)

const (
	firstBackoff = 250 * time.Millisecond
	maxBackoff   = 8 * time.Second
	// shortAttempts is for faults that seldom pass: a 500, or a server that
	// has never answered.
	shortAttempts = 4
	// longAttempts outlasts a restart of the API server.
	longAttempts = 8
	// maxExhausted is how many requests may use up their attempts, with no
	// success anywhere in that time, before the server counts as down.
	maxExhausted = 3
)

// retry repeats an attempt, with back-off, while its fault may pass.
func (s *sender) retry(ctx context.Context, policy requestPolicy, attempt func() error) error {
	successesBefore := s.health.successes.Load()
	for n := 1; ; n++ {
		err := attempt()
		if err == nil {
			s.health.recordSuccess()
			return nil
		}
		// A server that has just started forbids everything until it has read its roles.
		if !isRetryable(err) && (!s.health.recovering.Load() || !isDeniedByRBAC(err)) {
			return err
		}
		outage := isDialError(err) || policy.showsHealth && isOutage(err)
		if outage {
			s.health.recovering.Store(true)
		}
		wait := backoffAfter(n, err)
		if outage || isThrottled(err) {
			s.backoff.extend(wait)
		}
		if n >= s.attemptsFor(policy, err) {
			if outage && s.health.successes.Load() == successesBefore {
				s.health.exhausted.Add(1)
			}
			if isDialError(err) || s.health.exhausted.Load() >= maxExhausted {
				return classifiedError{err, ErrServerDown}
			}
			return err
		}
		if sleep(ctx, wait); ctx.Err() != nil {
			return StoppedError{context.Cause(ctx), err}
		}
	}
}

func backoffAfter(attempt int, err error) time.Duration {
	wait := min(firstBackoff<<(attempt-1), maxBackoff)
	asked, _ := errors.AsType[retryAfterError](err)
	return max(wait+rand.N(wait/4), asked.delay)
}

func (s *sender) attemptsFor(policy requestPolicy, err error) int {
	switch {
	case isInternalError(err) || !s.health.answered.Load():
		return min(policy.attempts, shortAttempts)
	case isDialError(err):
		return longAttempts
	default:
		return policy.attempts
	}
}

// serverHealth is what the requests so far show of the API server.
type serverHealth struct {
	// answered is set once the server has replied to anything.
	answered atomic.Bool
	// recovering is set from an outage until the next success.
	recovering           atomic.Bool
	successes, exhausted atomic.Int64
}

func (h *serverHealth) recordSuccess() {
	h.successes.Add(1)
	h.recovering.Store(false)
	h.exhausted.Store(0)
}
