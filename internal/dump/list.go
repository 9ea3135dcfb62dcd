package dump

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"podsweep/internal/text"
)

// maxHeldBytes bounds the items that wait for the kind of their list. Past it
// they are taken for pods.
const maxHeldBytes = 16 << 20

const (
	cutShortWarning = "the list ends before its kind, which kubectl writes last, so the file was cut short and objects may be missing; make the dump again"
	pagedWarning    = "the list is one page of a longer one, so objects may be missing; make the dump with kubectl get, which fetches every page"
)

// A list is the one being read. The items of the API's own lists, such as a
// NodeList, have no kind, and with sorted keys that of the list follows them.
type list struct {
	head struct {
		APIVersion, Kind string
		Metadata         struct {
			Continue           string
			RemainingItemCount int64
		}
	}
	held      []heldItem
	heldBytes int
	// assumedPods is set once an item was taken for a pod before the kind was known.
	assumedPods bool
	// continues is set if the next batch of YAML has more of the items.
	continues bool
	// endsInItems is set if no key follows the items in a YAML document.
	endsInItems bool
}

type heldItem struct {
	data []byte
	line int
}

// note takes the list's own fields, as far as they have been read.
func (l *list) note(fields []byte) {
	// A field of the wrong type says nothing, and the others are still filled in.
	_ = json.Unmarshal(closed(fields), &l.head)
}

// itemKind returns "" if the list's kind does not tell that of its items.
func (l *list) itemKind() string {
	kind := strings.TrimSpace(l.head.Kind)
	if end := len(kind) - len("List"); end > 0 && strings.EqualFold(kind[end:], "List") {
		return kind[:end]
	}
	return ""
}

// typed returns an item as an object of the list's kind.
func (l *list) typed(data []byte) Object {
	apiVersion := cmp.Or(otherObject(data).APIVersion, l.head.APIVersion)
	return otherObject(withType(Object{APIVersion: apiVersion, Kind: l.itemKind(), JSON: data}))
}

// hold reports whether an item with no kind has to wait for that of the list.
// One with containers does not, so real pods are still streamed.
func (l *list) hold(data []byte, line int, hasContainers bool) bool {
	if l.head.Kind != "" {
		return false
	}
	if hasContainers || l.heldBytes > maxHeldBytes {
		l.assumedPods = true
		return false
	}
	l.held, l.heldBytes = append(l.held, heldItem{bytes.Clone(data), line}), l.heldBytes+len(data)
	return true
}

// endList reads the items that have waited, and warns if the list is not whole.
func (r *Reader) endList() error {
	l := &r.list
	if l.continues {
		return nil
	}
	if l.assumedPods && !isPod(l.itemKind()) {
		return fmt.Errorf("the kind %s follows items that had to be read as pods; move it before items, or make the dump with kubectl get", text.Quote(l.head.Kind))
	}
	if l.endsInItems && l.head.APIVersion != "" && l.head.Kind == "" {
		r.warn(cutShortWarning)
	}
	if l.head.Metadata.Continue != "" || l.head.Metadata.RemainingItemCount > 0 {
		r.warn(pagedWarning)
	}
	l.head.Kind = cmp.Or(l.head.Kind, "List")
	for _, item := range l.held {
		r.line = item.line
		if err := r.object(item.data, l); err != nil {
			return err
		}
	}
	r.list = list{}
	return nil
}
