package sweep

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/kube"
	"podsweep/internal/note"
	"podsweep/internal/text"
	"podsweep/rules"
)

// Scan lists the pods as Plan does, but judges none. It calls visit for each, one
// at a time, with the time to judge by. The Result has no Pods. If it has an Err,
// visit may have seen a part of a namespace that is in LeftOut.
func Scan(ctx context.Context, source Source, opts Options, visit func(pod *corev1.Pod, now time.Time)) *Result {
	return Visit(ctx, source, opts, Visitor{Pod: func(pod *corev1.Pod, _ rules.Verdict, now time.Time) { visit(pod, now) }}).Result
}

// A Visitor is shown pods and Jobs, one at a time, with the time to judge by.
type Visitor struct {
	// Rules, if set, give each pod its verdict. They must not have newest or kind: Job.
	Rules *rules.Set
	Pod   func(pod *corev1.Pod, verdict rules.Verdict, now time.Time)
	// Job may be nil. It sees a Job after the pods of its namespace.
	Job func(job *batchv1.Job, now time.Time)
}

// Visited is the result of Visit.
type Visited struct {
	*Result
	// AllJobs is false if some Jobs could not be listed, and AllOwners if some
	// owners that the rules ask about could not be read.
	AllJobs, AllOwners bool
}

// Visit is like Scan, with verdicts and Jobs. It needs only list on pods: Jobs and
// owners that it cannot read get one note each. Look-ups end at half of ctx's time.
func Visit(ctx context.Context, source Source, opts Options, v Visitor) Visited {
	deadlines := deadlines{lookups: deadlinesOf(ctx, Options{}).lookups}
	s, err := newScan(ctx, source, opts)
	if err != nil {
		return Visited{Result: s.result()}
	}
	s.deadlines, s.quietLookups = deadlines, true
	var turn sync.Mutex
	jobs := &jobsAfterPods{Source: source, scan: s, turn: &turn, visit: v.Job}
	if v.Job != nil {
		s.source = jobs
	}
	var owners unreadOwners
	if v.Rules != nil {
		owners.Resolver = s.newResolver(v.Rules)
	}
	s.newConsumer = func(now time.Time) consumer {
		into := visitor{turn: &turn, now: now, visit: v.Pod}
		if v.Rules != nil {
			into.evaluator = s.newEvaluator(v.Rules, &owners, now)
		}
		return into
	}
	s.run(ctx, s.lists)
	if len(jobs.forbidden) > 0 {
		where := cmp.Or(slices.Min(jobs.forbidden), "all namespaces")
		if others := len(jobs.forbidden) - 1; others > 0 {
			where += " and " + text.Count(others, "other namespace")
		}
		note.Log(opts.log(), "the Jobs of "+where+" are left out; to see them, allow list on jobs.batch")
	}
	result := s.result()
	if len(owners.problems) > 0 && result.Err == nil {
		note.Log(opts.log(), owners.String())
	}
	return Visited{result, result.Err == nil && len(jobs.forbidden) == 0, result.Err == nil && len(owners.problems) == 0}
}

// jobsAfterPods is for a scan that judges no Job, so the order is free. This one
// lets the pods of a dump pass without waiting for its end.
type jobsAfterPods struct {
	Source
	scan  *scan
	turn  *sync.Mutex
	visit func(*batchv1.Job, time.Time)
	// forbidden has the namespaces whose Jobs it may not list. scan.mu guards it.
	forbidden []string
}

func (j *jobsAfterPods) eachPod(ctx context.Context, q kube.Query, visit func(*corev1.Pod, int) error) error {
	if err := j.Source.eachPod(ctx, q, visit); err != nil {
		return err
	}
	s, scanned := j.scan, 0
	now := cmp.Or(s.opts.At, j.now())
	_, err := j.eachJob(ctx, q.Namespace, func(job *batchv1.Job) error {
		if s.wants(job.Namespace) && s.selects(job.Labels) {
			j.turn.Lock()
			defer j.turn.Unlock()
			scanned++
			j.visit(job, now)
		}
		return nil
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jobsScanned += scanned
	switch failure, failed := errors.AsType[jobListError](err); {
	case !failed:
		return err
	case failure.endsList(ctx):
		return listError{namespace: q.Namespace, err: failure.err}
	case kube.IsForbidden(failure.err):
		j.forbidden = append(j.forbidden, q.Namespace)
	default:
		s.noteJobFailure(failure)
	}
	return nil
}

type visitor struct {
	turn  *sync.Mutex
	now   time.Time
	visit func(*corev1.Pod, rules.Verdict, time.Time)
	// evaluator is nil if there are no rules.
	evaluator *rules.Evaluator
}

func (v visitor) add(ctx context.Context, pod *corev1.Pod) error {
	show := func(verdict rules.Verdict) {
		v.turn.Lock()
		defer v.turn.Unlock()
		v.visit(pod, verdict, v.now)
	}
	if v.evaluator == nil {
		show(rules.Verdict{})
		return nil
	}
	return v.evaluator.Add(ctx, pod, show)
}

func (visitor) addJob(context.Context, *batchv1.Job) error { return nil }

func (visitor) endJobs(context.Context, string) error { return nil }

func (v visitor) finish(ctx context.Context) error {
	if v.evaluator == nil {
		return nil
	}
	return v.evaluator.Finish(ctx)
}

func (visitor) commit() {}
