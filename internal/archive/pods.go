package archive

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/json"
	"iter"
	"slices"
	"strings"
)

// blockBytes is how much text is sorted and compressed at a time.
const blockBytes = 1 << 20

// A Pod is a whole entry.
type Pod struct {
	Record
	// Path is its directory, from the Reader's.
	Path string `json:"path"`
}

func oldestFirst(a, b *Pod) int {
	if byTime := a.ArchivedAt.Compare(b.ArchivedAt); byTime != 0 {
		return byTime
	}
	return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Name, b.Name), strings.Compare(a.UID, b.UID))
}

// Pods holds entries in sorted, compressed blocks. A year's records are too
// large for the CronJob's memory as they are, and a second reading of a network
// volume would take minutes.
type Pods struct {
	blocks [][]byte
	// open is the next block, which has openBytes of text so far.
	open       []encodedPod
	openBytes  int
	compressor *flate.Writer
}

type encodedPod struct {
	*Pod
	text []byte
}

func (p *Pods) add(pod Pod) error {
	text, err := json.Marshal(pod)
	if err != nil {
		return err
	}
	p.open = append(p.open, encodedPod{&pod, text})
	if p.openBytes += len(text); p.openBytes >= blockBytes {
		p.endBlock()
	}
	return nil
}

// endBlock writes only to memory, and cannot fail.
func (p *Pods) endBlock() {
	if len(p.open) == 0 {
		return
	}
	if p.compressor == nil {
		p.compressor, _ = flate.NewWriter(nil, flate.BestSpeed)
	}
	slices.SortFunc(p.open, func(a, b encodedPod) int { return oldestFirst(a.Pod, b.Pod) })
	var block bytes.Buffer
	p.compressor.Reset(&block)
	for _, pod := range p.open {
		_, _ = p.compressor.Write(pod.text)
	}
	_ = p.compressor.Close()
	p.blocks, p.open, p.openBytes = append(p.blocks, bytes.Clone(block.Bytes())), nil, 0
}

// IsEmpty reports whether there is no pod.
func (p *Pods) IsEmpty() bool { return len(p.blocks) == 0 }

// A blockReader has the oldest pod of its block that has not been passed on.
type blockReader struct {
	decoder *json.Decoder
	next    Pod
}

func (b *blockReader) advance() bool {
	b.next = Pod{}
	return b.decoder.Decode(&b.next) == nil
}

// All yields the pods oldest first, and only one of the copies of an entry. It
// can be used again.
func (p *Pods) All() iter.Seq[Pod] {
	return func(yield func(Pod) bool) {
		var readers []*blockReader
		for _, block := range p.blocks {
			if reader := (&blockReader{decoder: json.NewDecoder(flate.NewReader(bytes.NewReader(block)))}); reader.advance() {
				readers = append(readers, reader)
			}
		}
		var last Pod
		for len(readers) > 0 {
			oldest := slices.MinFunc(readers, func(a, b *blockReader) int { return oldestFirst(&a.next, &b.next) })
			if oldestFirst(&last, &oldest.next) != 0 && !yield(oldest.next) {
				return
			}
			if last = oldest.next; !oldest.advance() {
				readers = slices.DeleteFunc(readers, func(reader *blockReader) bool { return reader == oldest })
			}
		}
	}
}
