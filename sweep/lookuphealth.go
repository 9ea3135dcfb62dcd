package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"podsweep/internal/kube"
)

const (
	// lookupLossBudget is about how long a scan waits in all for look-ups that fail.
	lookupLossBudget = 15 * time.Second
	maxPatience      = 10 * time.Second
	// slowFactor is how many times longer than others a request may take before it counts as hung.
	slowFactor = 4
	// maxLookupFailures is how many look-ups of one resource in one namespace may
	// fail in a row before the rest are not tried.
	maxLookupFailures = 32
)

// errNoTime is a look-up that did not fit into the scan's time. It says nothing
// about the health of what was to be read.
var errNoTime = errors.New("no time was left")

// A cutShortError is a request that was ended for taking too long.
type cutShortError struct{ error }

// lookupHealth bounds the time that a scan loses to look-ups that fail. The more
// is lost, the sooner it gives up on a resource that has failed before. Each
// namespace still gets its chance, since the fault may lie in the others.
type lookupHealth struct {
	mu sync.Mutex
	// lost is the time until lostUntil in which some look-up was on its way to failing.
	lost      time.Duration
	lostUntil time.Time
	// latency is a moving average over all answers.
	latency     time.Duration
	resources   map[kube.Resource]*tally
	collections map[collection]*tally
}

// A tally is how the look-ups of one resource or collection have gone.
type tally struct {
	answers, failures, failuresInARow int
	latency                           time.Duration
	lastFailure                       error
}

func (t *tally) add(took time.Duration, failure error) {
	if failure != nil {
		t.failures, t.failuresInARow, t.lastFailure = t.failures+1, t.failuresInARow+1, failure
		return
	}
	t.answers, t.failuresInARow, t.latency = t.answers+1, 0, movingAverage(t.latency, took)
}

func movingAverage(average, sample time.Duration) time.Duration {
	return (7*cmp.Or(average, sample) + sample) / 8
}

func newLookupHealth() *lookupHealth {
	return &lookupHealth{resources: map[kube.Resource]*tally{}, collections: map[collection]*tally{}}
}

// try makes a request, unless the collection has been given up. The request may
// be sent until sending ends. From then on it has a time that depends on how
// look-ups have gone, for all its attempts together.
func (h *lookupHealth) try(sending, answering context.Context, where collection, request func(context.Context) error) error {
	if err := h.givenUp(where); err != nil {
		return err
	}
	if sending.Err() != nil {
		return errNoTime
	}
	ctx, cancel := context.WithCancelCause(answering)
	defer cancel(nil)
	keepWaiting := context.AfterFunc(sending, func() { cancel(errNoTime) })
	var first sync.Once
	var sent time.Time
	var timer *time.Timer
	err := request(kube.Trace(ctx, func() {
		first.Do(func() {
			keepWaiting()
			patience := h.patience(where)
			if end, ok := answering.Deadline(); ok {
				// In a short run, too, the other look-ups keep most of the time.
				patience = min(patience, max(time.Until(end)/3, time.Second))
			}
			sent, timer = time.Now(), time.AfterFunc(patience, func() {
				cancel(fmt.Errorf("no answer within %s", patience.Round(10*time.Millisecond)))
			})
		})
	}, func() {}))
	first.Do(func() {
		keepWaiting()
		sent = time.Now()
	})
	if timer != nil {
		timer.Stop()
	}

	switch cause := context.Cause(ctx); {
	case err == nil || errors.Is(err, kube.ErrGone):
		h.record(where, sent, nil)
		return err
	case answering.Err() != nil || errors.Is(cause, errNoTime):
		return errNoTime
	case cause != nil:
		if stopped, ok := errors.AsType[kube.StoppedError](err); ok && stopped.LastFault != nil && !errors.Is(stopped.LastFault, cause) {
			cause = stopped.LastFault
		}
		err = cutShortError{cause}
	}
	h.record(where, sent, err)
	return err
}

// givenUp returns the last failure of a collection that is not worth another request.
func (h *lookupHealth) givenUp(where collection) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	t := h.collections[where]
	if t == nil {
		return nil
	}
	oftenFails := t.failures >= 3 && 4*t.failures > t.answers
	if t.failuresInARow >= maxLookupFailures || oftenFails && h.lost >= maxPatience {
		return t.lastFailure
	}
	return nil
}

func (h *lookupHealth) patience(where collection) time.Duration {
	h.mu.Lock()
	defer h.mu.Unlock()
	t, here := cmp.Or(h.resources[where.resource], &tally{}), cmp.Or(h.collections[where], &tally{})
	var least time.Duration
	switch {
	case t.failures >= 8*maxLookupFailures && here.answers == 0:
		least = 150 * time.Millisecond
	case t.failures > 0:
		least = 500 * time.Millisecond
	case t.answers > 0:
		least = maxPatience
	case h.lost < lookupLossBudget:
		least = 4 * time.Second
	default:
		least = 2 * time.Second
	}
	// Each wait takes two thirds of what is left, so together they stay within the budget.
	return min(maxPatience, max(least, (lookupLossBudget-h.lost)*2/3, slowFactor*cmp.Or(t.latency, h.latency)))
}

func (h *lookupHealth) record(where collection, sent time.Time, failure error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	took := time.Since(sent)
	if failure == nil {
		h.latency = movingAverage(h.latency, took)
	} else {
		h.lost, h.lostUntil = h.lost+min(took, time.Since(h.lostUntil)), time.Now()
	}
	if h.collections[where] == nil {
		h.collections[where] = &tally{}
		h.resources[where.resource] = cmp.Or(h.resources[where.resource], &tally{})
	}
	h.collections[where].add(took, failure)
	h.resources[where.resource].add(took, failure)
}
