package sweep

import (
	"context"
	"sync"
)

// A queue hands the pods out oldest first, each with a place under the cap.
type queue struct {
	// front is held by the one pod that waits to send its first request. That
	// keeps the order, and lets a pod that has begun finish ahead of the rest.
	front sync.Mutex

	mu       sync.Mutex
	settled  *sync.Cond
	pods     []*Pod
	places   int
	inFlight int
}

func newQueue(pods []*Pod, places int) *queue {
	q := &queue{pods: pods, places: places}
	q.settled = sync.NewCond(&q.mu)
	return q
}

// take returns the next pod, or nil if there is no pod, place or time left.
// The one after it is not handed out until letNextGo is called.
func (q *queue) take(ctx context.Context) (pod *Pod, letNextGo func()) {
	q.front.Lock()
	letNextGo = sync.OnceFunc(q.front.Unlock)
	if pod = q.takePlace(ctx); pod == nil {
		letNextGo()
	}
	return pod, letNextGo
}

// takePlace waits, while removals are in flight, to see whether a place comes back.
func (q *queue) takePlace(ctx context.Context) *Pod {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.places <= 0 && q.inFlight > 0 && len(q.pods) > 0 {
		q.settled.Wait()
	}
	if q.places <= 0 || len(q.pods) == 0 || ctx.Err() != nil {
		return nil
	}
	pod := q.pods[0]
	q.pods, q.places, q.inFlight = q.pods[1:], q.places-1, q.inFlight+1
	return pod
}

// finish settles a pod's place, and calls report with how many more pods will
// be dealt with if all goes well.
func (q *queue) finish(spent bool, report func(left int)) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.inFlight--; !spent {
		q.places++
	}
	report(q.inFlight + min(q.places, len(q.pods)))
	q.settled.Broadcast()
}
