package sweep

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"podsweep/internal/archive"
)

// closingTime is how long the requests in flight get once the run must stop,
// so that the report can say what became of them.
const closingTime = 5 * time.Second

// Apply removes the pods of a plan, oldest first, and writes each outcome into
// it. It does nothing for a plan that is not whole, was aborted, was made for
// another time, or was not made from a Cluster. When ctx ends, what is left is
// deferred; that is a failure unless the cause is a deadline.
func Apply(ctx context.Context, plan *Result, opts Options) {
	cluster := plan.appliesTo
	if cluster == nil {
		return
	}
	plan.appliesTo = nil

	closing, closeNow := context.WithCancelCause(context.WithoutCancel(ctx))
	defer closeNow(nil)
	defer context.AfterFunc(ctx, func() {
		sleep(closing, closingTime)
		closeNow(context.Cause(ctx))
	})()
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	a := &applier{Cluster: cluster, opts: opts, closing: closing, stop: stop, namespaces: map[string]*namespace{}}
	if opts.ArchiveDir != "" {
		a.archive = archive.New(opts.ArchiveDir)
	}
	var due []*Pod
	for _, pod := range plan.Pods {
		if pod.decision.Removes() {
			due = append(due, pod)
			a.enter(running, pod.Namespace)
		}
	}

	q := newQueue(due, opts.MaxDeletes)
	var workers sync.WaitGroup
	for range min(cluster.limits.Concurrency, len(due)) {
		workers.Go(func() { a.work(running, q) })
	}
	workers.Wait()

	why := overTheCap(opts)
	if q.places > 0 && running.Err() != nil {
		why = context.Cause(running).Error()
	}
	for _, pod := range q.pods {
		pod.Outcome, pod.event = Deferred, why
	}
	if cause := context.Cause(running); cause != nil && !errors.Is(running.Err(), context.DeadlineExceeded) {
		plan.Err = errors.Join(plan.Err, fmt.Errorf("the sweep stopped early: %w", cause))
	}
}

type applier struct {
	*Cluster
	opts    Options
	archive *archive.Archive
	// closing ends a little after the run does.
	closing    context.Context
	stop       context.CancelCauseFunc
	namespaces map[string]*namespace
	warnOnce   sync.Once
}

// A namespace ends early once it is clear that no pod may be deleted there.
type namespace struct {
	ctx           context.Context
	forbid        context.CancelCauseFunc
	eventFailures atomic.Int32
}

var errForbidden = errors.New(`missing permission: delete on pods in this namespace ("podsweep rbac" prints a Role that has it)`)

func (a *applier) enter(ctx context.Context, name string) {
	if a.namespaces[name] == nil {
		home := &namespace{}
		home.ctx, home.forbid = context.WithCancelCause(ctx)
		a.namespaces[name] = home
	}
}

func (a *applier) work(ctx context.Context, q *queue) {
	for {
		pod, letNextGo := q.take(ctx)
		if pod == nil {
			return
		}
		home := a.namespaces[pod.Namespace]
		r := removal{applier: a, pod: pod, letNextGo: letNextGo}
		err := r.carryOut(home.ctx)
		letNextGo()
		pod.Outcome, pod.event = r.outcome(err)
		switch {
		case mayNotDeletePods(err):
			home.forbid(errForbidden)
		case a.health.isAway(err):
			a.stop(errAway)
		case r.accepted && a.opts.Events:
			a.recordEvent(pod, home)
		}
		q.finish(r.accepted || r.unsure, func(left int) {
			if a.opts.OnRemoval != nil {
				a.opts.OnRemoval(pod, left)
			}
		})
	}
}
