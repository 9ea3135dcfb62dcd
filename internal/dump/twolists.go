package dump

import (
	"cmp"
	"context"
	"iter"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// Lists gives out the Jobs and the pods of a dump as a cluster does, one kind
// after the other, although the dump is read once and may have them in any order.
type Lists struct {
	Lookups *Lookups
	// Read reads the dump, and adds its objects to Lookups. onJob is nil unless the Jobs are wanted.
	Read func(ctx context.Context, onJob func(*batchv1.Job) error) iter.Seq2[*corev1.Pod, error]
	// JobsLast says that Jobs is called after Pods, so the pods need not wait.
	JobsLast bool

	started bool
	jobs    jobQueue
	pods    podQueue
}

// Jobs yields the Jobs once the whole dump is read, since each may need a
// look-up. If it is called first, all pods wait, and both lists can be read again.
func (l *Lists) Jobs(ctx context.Context) iter.Seq2[*batchv1.Job, error] {
	return func(yield func(*batchv1.Job, error) bool) {
		if !l.started {
			l.started = true
			if err := l.holdAll(ctx); err != nil {
				yield(nil, err)
				return
			}
		}
		l.jobs.each(yield)
	}
}

func (l *Lists) holdAll(ctx context.Context) error {
	for pod, err := range l.Read(ctx, l.jobs.add) {
		if err = cmp.Or(err, context.Cause(ctx)); err == nil {
			err = l.pods.add(pod)
		}
		if err != nil {
			return err
		}
	}
	l.Lookups.complete = true
	return nil
}

// Pods yields the pods.
func (l *Lists) Pods(ctx context.Context) iter.Seq2[*corev1.Pod, error] {
	if l.started {
		return l.pods.each
	}
	l.started = true
	if l.JobsLast {
		return l.Lookups.WhenAnswerable(ctx, l.Read(ctx, l.jobs.add))
	}
	return l.Lookups.WhenAnswerable(ctx, l.Read(ctx, nil))
}
