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
	maxBufferedPods = 2048
	// maxVisitorWait is how long an open reply waits for its visitor. The reply takes
	// one of the server's seats, which the visitor's look-ups may need.
	maxVisitorWait = time.Second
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
	// reserved is its share of the read-ahead. A large pod without one holds largePods.
	reserved int
	large    bool
}

// A podOrigin is what the reply says about a pod.
type podOrigin struct {
	isJSON    bool
	following int
	// reply counts the list's replies, and unfinished those before this one
	// that were not read to the end.
	reply, unfinished int
}

// A podBuffer takes the pods of one list from its reader to its visitor. One pod
// always fits, so no list waits for the visitor of another.
type podBuffer struct {
	memory *memoryLimits
	pods   chan *encodedPod
	// unvisited includes the pod that is being visited.
	unvisited atomic.Int64
	visited   chan struct{}
}

func newPodBuffer(memory *memoryLimits) *podBuffer {
	return &podBuffer{memory: memory, pods: make(chan *encodedPod, maxBufferedPods), visited: make(chan struct{}, 1)}
}

// add reads a pod once there is room for it, and returns how long that took to
// come. It returns errVisitorBusy if the visitor has stalled.
func (b *podBuffer) add(ctx context.Context, size int, from io.Reader, origin podOrigin) (waited time.Duration, err error) {
	reserved := false
	hasRoom := func(unvisited int) bool {
		reserved = unvisited < maxBufferedPods && b.memory.reserveReadAhead(size)
		return reserved || unvisited == 0
	}
	start := time.Now()
	if !hasRoom(int(b.unvisited.Load())) {
		if err := b.await(ctx, time.After(maxVisitorWait), hasRoom); err != nil {
			return 0, err
		}
		waited = time.Since(start)
	}
	large := !reserved && size > largeObjectBytes
	if large {
		if err := b.memory.largePods.Acquire(ctx); err != nil {
			return 0, err
		}
		waited = time.Since(start)
	}
	pod := encodedPods.Get().(*encodedPod)
	*pod = encodedPod{data: slices.Grow(pod.data[:0], size)[:size], podOrigin: origin, large: large}
	if reserved {
		pod.reserved = size
	}
	if _, err := io.ReadFull(from, pod.data); err != nil {
		b.release(pod)
		return 0, err
	}
	b.unvisited.Add(1)
	b.pods <- pod
	return waited, nil
}

// await waits for the visitor until ready holds.
func (b *podBuffer) await(ctx context.Context, stalled <-chan time.Time, ready func(unvisited int) bool) error {
	for !ready(int(b.unvisited.Load())) {
		select {
		case <-b.visited:
		case <-stalled:
			return errVisitorBusy
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// decode also releases the pod, so a slow visitor keeps no other list waiting.
func (b *podBuffer) decode(encoded *encodedPod) (*corev1.Pod, error) {
	defer b.release(encoded)
	pod := &corev1.Pod{}
	if encoded.isJSON {
		return pod, json.Unmarshal(encoded.data, pod)
	}
	return pod, pod.Unmarshal(encoded.data)
}

func (b *podBuffer) release(pod *encodedPod) {
	b.memory.readAhead.Add(-int64(pod.reserved))
	if pod.large {
		b.memory.largePods.Release()
	}
	if cap(pod.data) <= pooledBytes {
		encodedPods.Put(pod)
	}
}

// done is called after each pod that was taken from the buffer.
func (b *podBuffer) done() {
	b.unvisited.Add(-1)
	select {
	case b.visited <- struct{}{}:
	default:
	}
}
