package sweep

import (
	"context"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// Scan lists the pods as Plan does, but judges none. It calls visit for each, one
// at a time, with the time to judge by. The Result has no Pods. If it has an Err,
// visit may have seen a part of a namespace that is in LeftOut.
func Scan(ctx context.Context, source Source, opts Options, visit func(pod *corev1.Pod, now time.Time)) *Result {
	s, err := newScan(ctx, source, opts)
	if err == nil {
		var turn sync.Mutex
		s.newConsumer = func(now time.Time) consumer { return visitor{&turn, now, visit} }
		s.run(ctx, s.lists)
	}
	return s.result()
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
