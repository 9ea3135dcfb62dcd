package sweep

import (
	"context"
	"errors"
	"sync"
	"time"

	"podsweep/internal/kube"
)

// listPatience is how long a page may go without a reply while other namespaces
// wait for their removals.
const listPatience = 7 * time.Second

var (
	errListHangs    = errors.New("no answer in time, while other namespaces answered")
	errListTimeOver = errors.New("the time for listing (three quarters of PODSWEEP_TIMEOUT) ran out")
)

// A listWatch ends the lists that hold up the removals in other namespaces.
// Until it is started, it ends none.
type listWatch struct {
	mu      sync.Mutex
	stopAll context.CancelCauseFunc
	// Until some list is complete, there is nothing to gain by ending the others.
	anyComplete, anyEnded, timeOver bool
	// slowest is the longest wait for a reply that came.
	slowest time.Duration
}

// start has all lists stopped at the given time, unless that is zero.
func (w *listWatch) start(end time.Time, stopAll context.CancelCauseFunc) (release func()) {
	w.stopAll = stopAll
	if end.IsZero() {
		return func() {}
	}
	timer := time.AfterFunc(time.Until(end), func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.timeOver = true; w.anyComplete {
			stopAll(errListTimeOver)
		}
	})
	return func() { timer.Stop() }
}

func (w *listWatch) noteComplete() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.anyComplete = true; w.timeOver {
		w.stopAll(errListTimeOver)
	}
}

// watchList returns the context for one list, which ends with errListHangs if a
// request gets no reply. A refusal is a reply, so retries take their course.
func (w *listWatch) watchList(ctx context.Context) (context.Context, func()) {
	if w.stopAll == nil {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	// sent is zero while no request waits for its reply.
	var sent time.Time
	var timer *time.Timer
	check := func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		switch {
		case sent.IsZero() || ctx.Err() != nil:
		// The first list to hang may have the only slot, so it needs no proof that others answer.
		case time.Since(sent) >= max(listPatience, slowFactor*w.slowest) && (w.anyComplete || !w.anyEnded):
			w.anyEnded = true
			cancel(errListHangs)
		default:
			timer.Reset(time.Second)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	timer = time.AfterFunc(listPatience, check)
	return kube.Trace(ctx,
			func() {
				w.mu.Lock()
				defer w.mu.Unlock()
				sent = time.Now()
				timer.Reset(listPatience)
			},
			func() {
				w.mu.Lock()
				defer w.mu.Unlock()
				if !sent.IsZero() {
					w.slowest, sent = max(w.slowest, time.Since(sent)), time.Time{}
				}
			}),
		func() {
			cancel(nil)
			timer.Stop()
		}
}
