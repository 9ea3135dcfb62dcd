package kube

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const (
	maxQueuedPods = 2048
	// maxStall is how long an open reply waits for its visitor. The reply takes
	// one of the server's seats, which the visitor's look-ups may need.
	maxStall = time.Second
	// pooledBytes is the size up to which buffers are used again.
	pooledBytes = 16 << 10
)

var (
	errVisitorBusy = errors.New("the pods arrive faster than they are judged")
	encodedPods    = sync.Pool{New: func() any { return &encodedPod{} }}
)

// An encodedPod waits to be visited. Decoded, it would take more memory.
type encodedPod struct {
	data []byte
	podOrigin
	// reserved is its share of the read-ahead. A large pod without one has a slot.
	reserved int
	slot     *slot
}

// A podOrigin is what the reply says about a pod.
type podOrigin struct {
	isJSON    bool
	following int
	// reply counts the list's replies, and unfinished those before this one
	// that were not read to the end.
	reply, unfinished int
}

// A podQueue takes the pods of one list from its reader to its visitor. One pod
// always fits, so no list waits for the visitor of another.
type podQueue struct {
	memory *memoryLimits
	pods   chan *encodedPod
	// unvisited includes the pod that is being visited.
	unvisited atomic.Int64
	visited   chan struct{}
}

func newPodQueue(memory *memoryLimits) *podQueue {
	return &podQueue{memory: memory, pods: make(chan *encodedPod, maxQueuedPods), visited: make(chan struct{}, 1)}
}

// add reads a pod once there is room for it, and returns how long that took to
// come. It returns errVisitorBusy if the visitor has stalled.
func (q *podQueue) add(ctx context.Context, size int, from io.Reader, origin podOrigin) (waited time.Duration, err error) {
	reserved := false
	hasRoom := func(unvisited int) bool {
		reserved = unvisited < maxQueuedPods && q.memory.reserveReadAhead(size)
		return reserved || unvisited == 0
	}
	start := time.Now()
	if !hasRoom(int(q.unvisited.Load())) {
		if err := q.await(ctx, time.After(maxStall), hasRoom); err != nil {
			return 0, err
		}
		waited = time.Since(start)
	}
	var held *slot
	if !reserved && size > largeObjectBytes {
		if held, err = q.memory.largePods.take(ctx); err != nil {
			return 0, err
		}
		waited = time.Since(start)
	}
	pod := encodedPods.Get().(*encodedPod)
	*pod = encodedPod{data: slices.Grow(pod.data[:0], size)[:size], podOrigin: origin, slot: held}
	if reserved {
		pod.reserved = size
	}
	if _, err := io.ReadFull(from, pod.data); err != nil {
		q.release(pod)
		return 0, err
	}
	q.unvisited.Add(1)
	q.pods <- pod
	return waited, nil
}

// await waits for the visitor until ready holds.
func (q *podQueue) await(ctx context.Context, stalled <-chan time.Time, ready func(unvisited int) bool) error {
	for !ready(int(q.unvisited.Load())) {
		select {
		case <-q.visited:
		case <-stalled:
			return errVisitorBusy
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// decode also releases the pod, so a slow visitor holds no slot.
func (q *podQueue) decode(encoded *encodedPod) (*corev1.Pod, error) {
	defer q.release(encoded)
	pod := &corev1.Pod{}
	if encoded.isJSON {
		return pod, json.Unmarshal(encoded.data, pod)
	}
	return pod, pod.Unmarshal(encoded.data)
}

func (q *podQueue) release(pod *encodedPod) {
	q.memory.readAhead.Add(-int64(pod.reserved))
	pod.slot.release()
	if cap(pod.data) <= pooledBytes {
		encodedPods.Put(pod)
	}
}

// done is called after each pod that was taken from the queue.
func (q *podQueue) done() {
	q.unvisited.Add(-1)
	select {
	case q.visited <- struct{}{}:
	default:
	}
}
