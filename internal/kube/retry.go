package kube

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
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
	successesBefore, reauthenticated := s.health.successes.Load(), false
	for n := 1; ; n++ {
		err := attempt()
		if err == nil {
			s.health.recordSuccess()
			return nil
		}
		// After a 401 client-go asks the credential plug-in for a fresh token.
		if statusCode(err) == http.StatusUnauthorized && !reauthenticated {
			reauthenticated = true
			continue
		}
		// A server that has just started forbids everything until it has read its roles.
		if !isRetryable(err) && (!s.health.recovering.Load() || !IsDeniedByRBAC(err)) {
			return err
		}
		outage := isDialError(err) || policy.showsHealth && isOutage(err)
		if outage {
			s.health.recovering.Store(true)
		}
		refusal, _ := errors.AsType[refusalError](err)
		wait := max(backoffAfter(n), refusal.retryAfter)
		if outage || refusal.alone {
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

func backoffAfter(attempt int) time.Duration {
	wait := min(firstBackoff<<(attempt-1), maxBackoff)
	return wait + rand.N(wait/4)
}

func (s *sender) attemptsFor(policy requestPolicy, err error) int {
	refusal, _ := errors.AsType[refusalError](err)
	switch {
	case policy.admitted && (isWebhookFailure(err) || isServerTimeout(err)) && refusal.took >= StallTime:
		// The same webhook would hang again.
		return 1
	case policy.admitted && (isWebhookFailure(err) || isServerTimeout(err) || errors.As(err, new(timeoutError))):
		return 2
	case isThrottled(err):
		return longAttempts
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
