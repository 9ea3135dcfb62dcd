package survey

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"podsweep/internal/podstate"
)

// Limits on what is told apart, so that memory does not grow with the pods.
const (
	maxKeys = 2000
	// maxVariants is how many values one label, or words after one start of a name, may have.
	maxVariants = 300
	// maxShapes is where the shapes lose the labels that do not name a producer,
	// and at twice that all labels.
	maxShapes = 10_000
)

// varies stands for a label's value that changes from run to run. No real value can be so.
const varies = "*"

type label struct{ key, value string }

// A shape is the pods that are alike in what stays the same from run to run. All
// its texts are valid Kubernetes names, apart from the managers.
type shape struct {
	state  State
	preset string
	// presetMisses is set if the given rules have the preset, but narrowed to leave the pods out.
	presetMisses bool
	// owner is the Kind.group of the controller, or else of the first owner.
	owner      string
	hasOwner   bool
	controlled bool
	stem       string
	manager    string
	// labels are sorted by key.
	labels []label
	// furtherOwners are the other owners' kinds, and tiedManagers those that wrote the
	// pod in the same second as manager. A rule can match by these too.
	furtherOwners, tiedManagers []string
	// incomplete is set if the table had no room for the labels or the stem.
	incomplete bool
	// scanned keeps what the search for producers then takes out of stem and labels.
	scanned struct {
		stem   string
		labels []label
	}
	tally
}

func valueOf(labels []label, key string) (string, bool) {
	if i, found := slices.BinarySearchFunc(labels, key, func(l label, key string) int { return strings.Compare(l.key, key) }); found {
		return labels[i].value, true
	}
	return "", false
}

// appendID appends what tells the shape from every other.
func (s *shape) appendID(id []byte) []byte {
	for _, flag := range []bool{s.presetMisses, s.hasOwner, s.controlled, s.incomplete} {
		if id = append(id, '0'); flag {
			id[len(id)-1] = '1'
		}
	}
	for _, part := range []string{string(s.state), s.preset, s.owner, s.stem, s.manager, strings.Join(s.furtherOwners, ","), strings.Join(s.tiedManagers, "\n")} {
		id = append(append(id, part...), 0)
	}
	for _, l := range s.labels {
		id = append(append(append(append(id, l.key...), '='), l.value...), 0)
	}
	return id
}

// A shapeTable gathers the shapes of a scan. The zero value is empty.
type shapeTable struct {
	shapes map[string]*shape
	// keys has the values seen for each label, or nil for a key that is of no use.
	keys map[string]*variants
	// stems has the words seen after each start of a name.
	stems    map[string]*variants
	managers variants
	// id and labels are scratch space.
	id     []byte
	labels []label
}

// variants is a set that gives up once it is too large to mean anything.
type variants struct {
	seen    map[string]bool
	tooMany bool
}

// admit reports whether a text is one of few. It asks valid once for each.
func (v *variants) admit(text string, valid func() bool) bool {
	if ok, seen := v.seen[text]; seen || v.tooMany {
		return ok
	}
	if v.seen == nil {
		v.seen = map[string]bool{}
	}
	if v.tooMany = len(v.seen) == maxVariants; v.tooMany {
		v.seen = nil
		return false
	}
	v.seen[text] = valid()
	return v.seen[text]
}

// add returns the tally of a pod's shape.
func (t *shapeTable) add(p *podstate.Pod, state State, preset string, presetMisses bool) *tally {
	if t.shapes == nil {
		t.shapes, t.keys, t.stems = map[string]*shape{}, map[string]*variants{}, map[string]*variants{}
	}
	s := shape{state: state, preset: preset, presetMisses: presetMisses, hasOwner: len(p.OwnerReferences) > 0, labels: t.labels[:0]}
	if s.hasOwner {
		controller := metav1.GetControllerOfNoCopy(p.Pod)
		s.owner, s.controlled = kindOf(cmp.Or(controller, &p.OwnerReferences[0])), controller != nil
	}
	s.incomplete = len(t.shapes) >= maxShapes
	managers := slices.DeleteFunc(creatorsOf(p.Pod), func(manager string) bool {
		return len(manager) > 128 || !t.managers.admit(manager, func() bool { return !hasGeneratedWord(manager, 2) })
	})
	if len(managers) > 0 {
		s.manager = managers[0]
	}
	if len(t.shapes) < 3*maxShapes {
		s.stem, s.furtherOwners = t.stem(stemOf(p.Name, p.GenerateName)), furtherOwnersOf(p.Pod, s.owner)
		if len(managers) > 1 {
			s.tiedManagers = managers[1:]
		}
	}
	for key, value := range p.Labels {
		if len(t.shapes) < maxShapes || len(t.shapes) < 2*maxShapes && identityRank(key) >= 0 {
			s.labels = t.appendLabel(s.labels, key, value)
		}
	}
	slices.SortFunc(s.labels, func(a, b label) int { return strings.Compare(a.key, b.key) })
	t.id, t.labels = s.appendID(t.id[:0]), s.labels

	known := t.shapes[string(t.id)]
	if known == nil {
		known = new(s)
		known.labels, t.shapes[string(t.id)] = slices.Clone(s.labels), known
	}
	return &known.tally
}

// kindOf returns "" for a kind that a rule could not name.
func kindOf(ref *metav1.OwnerReference) string {
	kind := ref.Kind
	if group, _, grouped := strings.Cut(ref.APIVersion, "/"); grouped {
		kind += "." + group
	}
	if len(kind) > 200 || strings.Contains(ref.Kind, ".") || strings.ContainsFunc(kind, func(r rune) bool { return !isNameCharacter(r) && (r < 'A' || r > 'Z') }) {
		return ""
	}
	return kind
}

func isNameCharacter(r rune) bool {
	return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' || r == '.'
}

func furtherOwnersOf(pod *corev1.Pod, mainKind string) (kinds []string) {
	for i := range pod.OwnerReferences {
		if kind := kindOf(&pod.OwnerReferences[i]); kind != mainKind {
			kinds = append(kinds, kind)
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// creatorsOf returns the field managers that wrote the pod first.
func creatorsOf(pod *corev1.Pod) (managers []string) {
	var first time.Time
	for i := range pod.ManagedFields {
		entry := &pod.ManagedFields[i]
		var at time.Time
		if entry.Time != nil {
			at = entry.Time.Time
		}
		switch {
		case entry.Subresource != "":
		case managers == nil || at.Before(first):
			managers, first = []string{entry.Manager}, at
		case at.Equal(first):
			managers = append(managers, entry.Manager)
		}
	}
	return managers
}

func (t *shapeTable) appendLabel(labels []label, key, value string) []label {
	values, known := t.keys[key]
	if !known {
		if len(t.keys) >= maxKeys || hasGeneratedWord(key, 2) {
			return labels
		}
		if len(validation.IsQualifiedName(key)) == 0 {
			values = &variants{}
		}
		t.keys[key] = values
	}
	if values == nil {
		return labels
	}
	// A short number is a run's in most labels, but in one that names a producer it is part of the name.
	shortNumber := 0
	if identityRank(key) >= 0 && strings.Trim(value, "0123456789") != "" {
		shortNumber = 2
	}
	if hasGeneratedWord(value, shortNumber) || !values.admit(value, func() bool { return len(validation.IsValidLabelValue(value)) == 0 }) {
		value = varies
	}
	return append(labels, label{key, value})
}

// stem cuts a stem before the first word that has too many alternatives.
func (t *shapeTable) stem(whole string) (stem string) {
	for word := range words(whole) {
		if t.stems[stem] == nil && len(t.stems) < maxShapes {
			t.stems[stem] = &variants{}
		}
		valid := func() bool {
			return len(stem)+len(word) <= 200 && !strings.ContainsFunc(word, func(r rune) bool { return !isNameCharacter(r) })
		}
		if next := t.stems[stem]; next == nil || !next.admit(word, valid) {
			break
		}
		stem = whole[:len(stem)+len(word)]
	}
	return stem
}

// final returns the shapes in a fixed order. What proved to vary only later is
// taken out of the earlier shapes too.
func (t *shapeTable) final() []*shape {
	var shapes []*shape
	for _, id := range slices.Sorted(maps.Keys(t.shapes)) {
		s := t.shapes[id]
		s.stem = t.stem(s.stem)
		for i, l := range s.labels {
			if t.keys[l.key].tooMany {
				s.labels[i].value = varies
			}
		}
		if t.managers.tooMany {
			s.manager, s.tiedManagers = "", nil
		}
		s.scanned.stem, s.scanned.labels = s.stem, slices.Clone(s.labels)
		shapes = append(shapes, s)
	}
	return shapes
}
