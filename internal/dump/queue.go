package dump

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

const bytesPerBlock = 1 << 20

type (
	podQueue = queue[corev1.Pod, *corev1.Pod]
	jobQueue = queue[batchv1.Job, *batchv1.Job]
)

type protobuf[T any] interface {
	*T
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

// A queue holds objects in memory, compressed: there may be no disk to write to,
// and the objects of a cluster are much alike.
type queue[T any, P protobuf[T]] struct {
	// A block has objects in protobuf, each after its length. The open one comes
	// last, and is not compressed yet.
	blocks     [][]byte
	open       []byte
	compressor *flate.Writer
}

func (q *queue[T, P]) add(object P) error {
	data, err := object.Marshal()
	if err != nil {
		return err
	}
	if q.open = append(binary.AppendUvarint(q.open, uint64(len(data))), data...); len(q.open) < bytesPerBlock {
		return nil
	}
	if q.compressor == nil {
		if q.compressor, err = flate.NewWriter(nil, flate.DefaultCompression); err != nil {
			return err
		}
	}
	var block bytes.Buffer
	q.compressor.Reset(&block)
	_, err = q.compressor.Write(q.open)
	err = errors.Join(err, q.compressor.Close())
	q.blocks, q.open = append(q.blocks, bytes.Clone(block.Bytes())), q.open[:0]
	return err
}

// each yields the objects in their order.
func (q *queue[T, P]) each(yield func(P, error) bool) {
	for _, block := range q.blocks {
		data, err := io.ReadAll(flate.NewReader(bytes.NewReader(block)))
		if err != nil {
			yield(nil, err)
			return
		}
		if !q.eachIn(data, yield) {
			return
		}
	}
	q.eachIn(q.open, yield)
}

func (*queue[T, P]) eachIn(block []byte, yield func(P, error) bool) bool {
	for len(block) > 0 {
		size, start := binary.Uvarint(block)
		object, end := P(new(T)), start+int(size)
		if err := object.Unmarshal(block[start:end]); !yield(object, err) || err != nil {
			return false
		}
		block = block[end:]
	}
	return true
}
