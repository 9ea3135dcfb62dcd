package rules

import (
	"runtime"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
)

// These bound the pods that are held in memory until their look-ups are made.
const (
	maxBatch = 256
	// sharedBatchBytes is for all Evaluators together. Each may still hold
	// ownBatchBytes, so that one with slow look-ups cannot starve the others.
	sharedBatchBytes = 4 << 20
	ownBatchBytes    = 64 << 10
	// podOverheadBytes is about what decoding adds to an ordinary pod.
	podOverheadBytes = 4 << 10
)

// allBatchBytes is the sum of every batchSize. It decides only when look-ups are
// made, never a verdict.
var allBatchBytes atomic.Int64

// A batchSize is the memory that the waiting pods of one Evaluator take.
type batchSize struct{ bytes atomic.Int64 }

func newBatchSize(owner *Evaluator) *batchSize {
	size := &batchSize{}
	// An Evaluator whose list broke off is dropped without Finish.
	runtime.AddCleanup(owner, (*batchSize).reset, size)
	return size
}

func (s *batchSize) add(pod *corev1.Pod) (full bool) {
	bytes := int64(pod.Size() + podOverheadBytes)
	own, all := s.bytes.Add(bytes), allBatchBytes.Add(bytes)
	return own >= ownBatchBytes && all >= sharedBatchBytes
}

func (s *batchSize) reset() { allBatchBytes.Add(-s.bytes.Swap(0)) }
