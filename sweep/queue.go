package sweep

import (
	"context"
	"sync"
)

// A queue hands the pods out oldest first, each with a slot under the cap.
type queue struct {
	// front is held by the one pod that waits to send its first request. That
	// keeps the order, and lets a pod that has begun finish ahead of the rest.
	front chan struct{}

	mu       sync.Mutex
	finished *sync.Cond
	pods     []*Pod
	slots    int
	inFlight int
}

func newQueue(pods []*Pod, slots int) *queue {
	q := &queue{front: make(chan struct{}, 1), pods: pods, slots: slots}
	q.finished = sync.NewCond(&q.mu)
	return q
}

// take returns the next pod, or nil if there is no pod, slot or time left.
// The one after it is not handed out until releaseNext is called.
func (q *queue) take(ctx context.Context) (pod *Pod, releaseNext func()) {
	q.front <- struct{}{}
	releaseNext = sync.OnceFunc(func() { <-q.front })
	if pod = q.reserve(ctx); pod == nil {
		releaseNext()
	}
	return pod, releaseNext
}

// reserve waits, while removals are in flight, to see whether a slot comes back.
func (q *queue) reserve(ctx context.Context) *Pod {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.slots <= 0 && q.inFlight > 0 && len(q.pods) > 0 {
		q.finished.Wait()
	}
	if q.slots <= 0 || len(q.pods) == 0 || ctx.Err() != nil {
		return nil
	}
	pod := q.pods[0]
	q.pods, q.slots, q.inFlight = q.pods[1:], q.slots-1, q.inFlight+1
	return pod
}

// finish gives a pod's slot back unless it was spent, and calls report with how
// many more pods will be dealt with if all goes well.
func (q *queue) finish(spent bool, report func(left int)) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.inFlight--; !spent {
		q.slots++
	}
	report(q.inFlight + min(q.slots, len(q.pods)))
	q.finished.Broadcast()
}
