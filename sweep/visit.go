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
)

// Scan lists the pods as Plan does, but judges none. It calls visit for each, one
// at a time, with the time to judge by. The Result has no Pods. If it has an Err,
// visit may have seen a part of a namespace that is in LeftOut.
func Scan(ctx context.Context, source Source, opts Options, visit func(pod *corev1.Pod, now time.Time)) *Result {
	result, _ := ScanWithJobs(ctx, source, opts, visit, nil)
	return result
}

// ScanWithJobs is like Scan, and also visits the Jobs of each list after its pods.
// If it may not list some of them, that is no error: it logs a note, and allJobs is false.
func ScanWithJobs(ctx context.Context, source Source, opts Options,
	visitPod func(pod *corev1.Pod, now time.Time), visitJob func(job *batchv1.Job, now time.Time),
) (result *Result, allJobs bool) {
	s, err := newScan(ctx, source, opts)
	if err != nil {
		return s.result(), false
	}
	var turn sync.Mutex
	jobs := &jobsAfterPods{Source: source, scan: s, turn: &turn, visit: visitJob}
	if visitJob != nil {
		s.source = jobs
	}
	s.newConsumer = func(now time.Time) consumer { return visitor{&turn, now, visitPod} }
	s.run(ctx, s.lists)
	if len(jobs.forbidden) > 0 {
		where := cmp.Or(slices.Min(jobs.forbidden), "all namespaces")
		if others := len(jobs.forbidden) - 1; others > 0 {
			where += " and " + text.Count(others, "other namespace")
		}
		note.Log(opts.log(), "the Jobs of "+where+" are left out; to see them, allow list on jobs.batch")
	}
	result = s.result()
	return result, result.Err == nil && len(jobs.forbidden) == 0
}

// jobsAfterPods is for a scan that judges nothing, so the order is free. This one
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
	case ctx.Err() != nil || errors.Is(failure.err, kube.ErrServerDown):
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
	visit func(*corev1.Pod, time.Time)
}

func (v visitor) add(_ context.Context, pod *corev1.Pod) error {
	v.turn.Lock()
	defer v.turn.Unlock()
	v.visit(pod, v.now)
	return nil
}

func (visitor) addJob(context.Context, *batchv1.Job) error { return nil }

func (visitor) endJobs(context.Context, string) error { return nil }

func (visitor) finish(context.Context) error { return nil }

func (visitor) commit() {}
