package sweep

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/kube"
)

// timeShares keeps a part of a run's time for its removals.
type timeShares struct {
	enabled bool
	// lookupsEnd and listsEnd are zero if the run has no deadline.
	lookupsEnd, listsEnd time.Time
}

// shareTime gives look-ups the first half of the time, and lists three quarters.
//
// The abort threshold is about all pods that are due, which a part of the scan
// cannot count. With it, the scan takes what time it needs, or nothing is removed.
func shareTime(ctx context.Context, opts Options) timeShares {
	shares := timeShares{enabled: opts.AbortAbove <= 0}
	if deadline, ok := ctx.Deadline(); ok && shares.enabled {
		quarter := time.Until(deadline) / 4
		shares.lookupsEnd, shares.listsEnd = deadline.Add(-2*quarter), deadline.Add(-quarter)
	}
	return shares
}

// requestSlots bounds the lists and look-ups in flight. Whoever has a slot gives
// it back soon after the run ends, and never waits for another while holding it.
type requestSlots chan struct{}

func (s requestSlots) take()    { s <- struct{}{} }
func (s requestSlots) release() { <-s }

// A listShare is what the look-ups of one list may use: the scan's slots, and
// time. Pods come in the same order in every run. So once the look-ups may not
// all fit, the time is spread over the rest of the list, and the last pods get
// as much as the first.
type listShare struct {
	slots requestSlots
	// end is zero if there is no limit.
	end time.Time
	// unrationed is how much longer look-ups may take before the time is spread.
	unrationed time.Duration
	countPods  func(context.Context) (int, error)

	// seen counts the pods so far, and total all of them, or is 0 if that is not known.
	seen, total int
	counted     bool
	// allowance is the time for the batch of pods that ended at batchEnd.
	batchEnd  int
	allowance time.Duration
}

func (s *scan) newListShare(q kube.Query) *listShare {
	end := s.shares.lookupsEnd
	return &listShare{slots: s.slots, end: end, unrationed: time.Until(end) / 4, countPods: func(ctx context.Context) (n int, err error) {
		err = s.source.eachPod(ctx, q, func(*corev1.Pod, int) error {
			n++
			return nil
		})
		return n, err
	}}
}

// The share travels in the context, because an Evaluator stands between a list
// and the resolver.
type listShareKey struct{}

func withListShare(ctx context.Context, share *listShare) context.Context {
	return context.WithValue(ctx, listShareKey{}, share)
}

func listShareOf(ctx context.Context) *listShare {
	share, _ := ctx.Value(listShareKey{}).(*listShare)
	return share
}

func (l *listShare) advance(following int) {
	if l.seen++; following > 0 {
		l.total = l.seen + following
	}
}

// lend passes the list's slot to the look-ups of one batch. They may be sent
// until sending ends, and answered until answering does.
func (l *listShare) lend(ctx context.Context, lookUp func(sending, answering context.Context)) {
	sending, answering := ctx, ctx
	if !l.end.IsZero() {
		var endAnswering, endSending context.CancelFunc
		answering, endAnswering = context.WithDeadline(ctx, l.end)
		defer endAnswering()
		sending, endSending = context.WithTimeout(answering, l.batchAllowance(ctx))
		defer endSending()
	}
	start := time.Now()
	l.slots.release()
	lookUp(sending, answering)
	l.slots.take()
	l.unrationed -= time.Since(start)
}

func (l *listShare) batchAllowance(ctx context.Context) time.Duration {
	if l.seen == l.batchEnd && l.seen != l.total {
		// The answers have led to more look-ups for the same pods.
		return l.allowance
	}
	if l.unrationed <= 0 && l.total == 0 && !l.counted && time.Until(l.end) > 0 {
		// The server does not say how long a narrowed list is.
		l.counted = true
		counting, cancel := context.WithTimeout(ctx, time.Until(l.end)/2)
		defer cancel()
		if total, err := l.countPods(counting); err == nil {
			l.total = total
		}
	}
	switch left := time.Until(l.end); {
	case l.seen == l.total:
		l.allowance = left
	case l.unrationed > 0 || l.seen > l.total:
		l.allowance = left / 2
	default:
		l.allowance = time.Duration(float64(left) * float64(l.seen-l.batchEnd) / float64(l.total-l.batchEnd))
	}
	l.batchEnd = l.seen
	return l.allowance
}
