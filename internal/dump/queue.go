package dump

import (
	"bytes"
	"compress/flate"
	"errors"
	"io"

	corev1 "k8s.io/api/core/v1"
)

// A block ends at either limit.
const (
	podsPerBlock  = 256
	bytesPerBlock = 1 << 20
)

// A queue holds pods in memory, compressed: there may be no disk to write to,
// and the pods of a cluster are much alike.
type queue struct {
	// blocks are compressed PodLists in protobuf. The pods in open come after them.
	blocks     [][]byte
	open       corev1.PodList
	openBytes  int
	compressor *flate.Writer
}

func (q *queue) add(pod *corev1.Pod) error {
	q.open.Items, q.openBytes = append(q.open.Items, *pod), q.openBytes+pod.Size()
	if len(q.open.Items) < podsPerBlock && q.openBytes < bytesPerBlock {
		return nil
	}
	data, err := q.open.Marshal()
	if err == nil && q.compressor == nil {
		q.compressor, err = flate.NewWriter(nil, flate.DefaultCompression)
	}
	if err != nil {
		return err
	}
	var block bytes.Buffer
	q.compressor.Reset(&block)
	_, err = q.compressor.Write(data)
	err = errors.Join(err, q.compressor.Close())
	clear(q.open.Items)
	q.blocks, q.open.Items, q.openBytes = append(q.blocks, bytes.Clone(block.Bytes())), q.open.Items[:0], 0
	return err
}

// drain yields the pods in their order, and frees each block as it goes.
func (q *queue) drain(yield func(*corev1.Pod, error) bool) {
	for i, block := range q.blocks {
		q.blocks[i] = nil
		var list corev1.PodList
		data, err := io.ReadAll(flate.NewReader(bytes.NewReader(block)))
		if err == nil {
			err = list.Unmarshal(data)
		}
		if err != nil {
			yield(nil, err)
			return
		}
		if !yieldAll(list.Items, yield) {
			return
		}
	}
	yieldAll(q.open.Items, yield)
}

// yieldAll yields copies, so that a pod that is held does not keep its block alive.
func yieldAll(pods []corev1.Pod, yield func(*corev1.Pod, error) bool) bool {
	for _, pod := range pods {
		if !yield(&pod, nil) {
			return false
		}
	}
	return true
}
