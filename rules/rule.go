package rules

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"podsweep/internal/text"
)

type action string

const (
	actionDelete action = "delete"
	actionForce  action = "force"
	actionKeep   action = "keep"
	actionReport action = "report"
)

var actionNames = []string{"delete", "keep", "report", "force"}

func (a action) removes() bool { return a == actionDelete || a == actionForce }

// A rule is a compiled rule, or one exemption under a rule's unless.
type rule struct {
	name       string
	order      int
	action     action
	conditions []condition
	unless     []*rule

	// The rest repeats what the conditions test, for the checks at load, for
	// narrowing the list and for working out permissions.
	source              *node
	phases              phaseSet
	fromCreation        bool
	olderThan, keepFor  time.Duration
	labels, annotations labels.Requirements
	owner               []string
	ownerKinds          []ownerKind
	namespaces          globs
	reasons             globs
	removeFinalizers    []string
	newest              int
	groupBy             string
}

type condition struct {
	key  *key
	want string
	test test
}

// A test is a condition's one function: it looks at the pod and says what it found.
type test func(*subject) finding

func (r *rule) has(key string) bool { return r.source.get(key) != nil }

// compileRule compiles one item of a rules list.
func compileRule(n *node) *rule {
	before := len(n.file.problems)
	r := &rule{action: actionDelete, source: n}
	r.readKeys(false)
	r.requireKeys()
	if !r.has("phase") {
		r.defaultPhases()
	}
	// A value that could not be read would set off these checks for nothing.
	if len(n.file.problems) == before {
		r.checkCanMatch()
	}
	return r
}

func (r *rule) readKeys(exemption bool) {
	for _, f := range r.source.fields {
		if !slices.Contains(keyNames, f.key.text) {
			failUnknownKey(f.key)
		}
	}
	r.phases = allPhases
	for i := range keys {
		k := &keys[i]
		given := r.source.get(k.name)
		if given == nil {
			continue
		}
		switch {
		case exemption && k.ruleOnly:
			given.fail(k.name + " is not a condition, so it cannot stand under unless; move it out to the rule")
			continue
		case !exemption && r.action != "" && k.actions != nil && !slices.Contains(k.actions, r.action):
			given.fail(fmt.Sprintf("%s does not go with action %s; set action: %s, or remove it", k.name, r.action, k.actionList()))
		}
		if test := k.read(value{given, k.name}, r); test != nil {
			r.conditions = append(r.conditions, condition{k, given.String(), test})
		}
	}
}

// keyHints covers the keys of other cleaners, and guesses that are not typos.
var keyHints = map[string]string{
	"selector": "labels", "labelSelector": "labels", "matchLabels": "labels",
	"age": "olderThan", "ttl": "olderThan", "maxAge": "olderThan", "minAge": "olderThan",
	"status": "phase", "state": "phase", "states": "phase",
	"exclude": "unless", "except": "unless", "keep": "action: keep",
}

func failUnknownKey(key *node) {
	if hint := keyHints[key.text]; hint != "" {
		key.fail(fmt.Sprintf("unknown key %q; did you mean %q?", key.text, hint))
		return
	}
	key.failUnknown("key", keyNames)
}

func readName(v value, r *rule) test {
	name, ok := v.word()
	if ok && (len(name) > 100 || text.Safe(name) != name) {
		v.refuse("is not a usable name; write at most 100 printable characters on one line")
	}
	r.name = name
	return nil
}

func readAction(v value, r *rule) test {
	r.action = action(v.choice(actionNames...))
	return nil
}

func readUnless(v value, r *rule) test {
	for _, n := range v.each() {
		if !n.is(mappingNode, "unless") {
			continue
		}
		before := len(n.file.problems)
		exemption := &rule{source: n, fromCreation: r.fromCreation}
		exemption.readKeys(true)
		if len(n.file.problems) == before {
			exemption.checkCanMatch()
			if len(exemption.conditions) == 0 {
				n.fail("unless has no condition; add one, or remove it")
			}
		}
		r.unless = append(r.unless, exemption)
	}
	return nil
}

func readRemoveFinalizers(v value, r *rule) test {
	r.removeFinalizers = anyOf(v, func(item value) string {
		name, _ := item.word()
		if strings.ContainsAny(name, "*?, ") {
			item.refuse("is not a finalizer's name; list each finalizer by its exact name")
		}
		return name
	})
	return nil
}
