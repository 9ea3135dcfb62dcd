// Package dump reads what kubectl prints: a List or single objects, as JSON or
// YAML, in one document or several. A Reader holds one object at a time, and
// Lookups answers from them what a cluster would be asked about owners and nodes.
package dump

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"iter"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/text"
)

const readBytes = 64 << 10

const hint = `use the output of "kubectl get pods -o json" or "-o yaml"`

var errStop = errors.New("the caller stopped reading")

// An Error is a mistake in the input.
type Error struct {
	name string
	line int
	err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.name, e.line, e.err) }
func (e *Error) Unwrap() error { return e.err }

// A Reader reads one dump, once.
type Reader struct {
	// OnObject, if set, is called for each object, and for a pod before it is yielded.
	OnObject func(Object)
	// OnUnknownField, if set, is called for the first unknown field in each pod. It
	// costs a second decoding.
	OnUnknownField func(pod, field string)

	name  string
	input io.Reader
	yield func(*corev1.Pod, error) bool
	// line is where the current object starts.
	line  int
	lists int
	// others counts the objects that are not pods.
	others int
	seed   maphash.Seed
	// seen and seenOthers hold a hash for each pod, and for each other object.
	seen, seenOthers map[uint64]struct{}
	idle             int
	// text is the input as UTF-8.
	text gapReader
}

// NewReader returns a Reader that uses name for the input in its errors.
func NewReader(name string, input io.Reader) *Reader {
	return &Reader{name: name, input: input, line: 1, seed: maphash.MakeSeed(), seen: map[uint64]struct{}{}, seenOthers: map[uint64]struct{}{}}
}

// Pods yields each pod, and last an *Error if the input is not a complete dump.
func (r *Reader) Pods() iter.Seq2[*corev1.Pod, error] {
	return func(yield func(*corev1.Pod, error) bool) {
		r.yield = yield
		if err := r.read(); err != nil && !errors.Is(err, errStop) {
			yield(nil, &Error{r.name, r.line, err})
		}
	}
}

// A fullReader fills each buffer. The parsers scan an unfinished line or token
// again after each read, so small reads would make a long one very slow.
type fullReader struct{ io.Reader }

func (r fullReader) Read(p []byte) (int, error) {
	n, err := io.ReadFull(r.Reader, p)
	if n > 0 && errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return n, err
}

func (r *Reader) read() error {
	decoded, err := text.UTF8(r.input)
	if err != nil {
		return err
	}
	r.text.Reader = fullReader{decoded}
	input := bufio.NewReaderSize(&r.text, readBytes)
	head, err := input.Peek(input.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if head = bytes.TrimSpace(head); bytes.HasPrefix(head, []byte("{")) || bytes.HasPrefix(head, []byte("[")) {
		stream := newJSONStream(r, input)
		stream.tracksLines = true
		err = stream.readValues()
	} else {
		err = r.readYAML(input)
	}
	switch {
	case err != nil || len(r.seen) > 0:
		return err
	case r.others > 0:
		return errors.New("the input has objects but no pod; " + hint)
	case r.lists == 0:
		// This is what a redirect leaves when kubectl fails.
		return errors.New("the input is empty; " + hint)
	}
	return nil
}

// object decodes one object, and yields it if it is a pod.
func (r *Reader) object(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return fmt.Errorf("%s is not a Kubernetes object; %s", text.Clip(string(data[:min(len(data), 50)]), 40), hint)
	}
	if err := checkJSONValues(data); err != nil {
		return err
	}
	pod := &corev1.Pod{}
	err := json.Unmarshal(data, pod)
	if err != nil {
		// Decoding may have stopped before it came to these.
		var named struct {
			Kind     string
			Metadata struct{ Name string }
		}
		_ = json.Unmarshal(data, &named)
		pod.Kind, pod.Name = named.Kind, named.Metadata.Name
	}
	if !isPod(pod.Kind) {
		return r.other(otherObject(data))
	}
	var mismatch *json.UnmarshalTypeError
	switch {
	case errors.As(err, &mismatch):
		return fmt.Errorf("pod %s: %s cannot be a %s; text such as True or 42 needs quotes, and numbers need none", text.Quote(pod.Name), mismatch.Field, text.Clip(mismatch.Value, 80))
	case err != nil:
		return fmt.Errorf("pod %s: %s; write values as Kubernetes does, and times as 2026-01-02T15:04:05Z", text.Quote(pod.Name), text.Clip(err.Error(), 200))
	case pod.Name == "":
		return errors.New("an object has no metadata.name; " + hint)
	}
	if r.OnObject != nil {
		r.OnObject(podObject(pod, data))
	}
	pod.Namespace = cmp.Or(pod.Namespace, metav1.NamespaceDefault)

	// Counted twice, a pod would push another out of the newest.
	key := maphash.Comparable(r.seed, types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name})
	if _, repeated := r.seen[key]; repeated {
		return fmt.Errorf("pod %s of namespace %s appears twice; remove one, or rename it", text.Quote(pod.Name), text.Quote(pod.Namespace))
	}
	r.seen[key], r.text.gap = struct{}{}, 0
	if r.OnUnknownField != nil {
		r.checkFields(pod.Name, data)
	}
	if !r.yield(pod, nil) {
		return errStop
	}
	return nil
}

func (r *Reader) other(o Object) error {
	if r.others++; r.OnObject != nil {
		r.OnObject(o)
	}
	key := maphash.Comparable(r.seed, [...]string{o.APIVersion, o.Kind, o.Namespace, o.Name})
	_, repeated := r.seenOthers[key]
	// Real objects may be in a dump twice, so their size is not held against them.
	if o.Name != "" {
		r.text.gap = 0
	}
	if repeated || o.Name == "" {
		return r.countIdle()
	}
	r.seenOthers[key] = struct{}{}
	return nil
}

func (r *Reader) checkFields(name string, data []byte) {
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.DisallowUnknownFields()
	// All else about the pod has been decoded without error.
	if err := strict.Decode(&corev1.Pod{}); err != nil {
		r.OnUnknownField(name, strings.Trim(strings.TrimPrefix(err.Error(), "json: unknown field "), `"`))
	}
}
