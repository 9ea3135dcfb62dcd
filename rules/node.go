package rules

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"podsweep/internal/text"
)

// maxProblems keeps the report on a file of garbage short.
const maxProblems = 100

type nodeKind int

const (
	nullNode nodeKind = iota
	scalarNode
	listNode
	mappingNode
	// brokenNode has had its problem reported, so readers pass over it.
	brokenNode
)

func (k nodeKind) String() string {
	return [...]string{"nothing", "a single value", "a list", "a mapping", "an error"}[k]
}

// A node is a YAML value, as typed, with aliases and merges resolved.
type node struct {
	position
	kind   nodeKind
	text   string
	items  []*node
	fields []field
}

type field struct{ key, value *node }

type position struct {
	file         *file
	line, column int
}

func (p position) String() string {
	return fmt.Sprintf("%s:%d:%d", p.file.name, p.line, p.column)
}

// A file collects the problems of one source, so that all are shown at once.
type file struct {
	name     string
	problems []problem
	warnings []string
}

type problem struct {
	position
	message string
}

func (p position) fail(message string) {
	found := problem{p, message}
	// An alias repeats the mistakes of its anchor.
	if len(p.file.problems) < maxProblems && !slices.Contains(p.file.problems, found) {
		p.file.problems = append(p.file.problems, found)
	}
}

func (f *file) err() error {
	slices.SortStableFunc(f.problems, func(a, b problem) int {
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.column, b.column))
	})
	var errs []error
	for _, p := range f.problems {
		errs = append(errs, errors.New(text.Safe(p.String()+": "+p.message)))
	}
	if len(errs) == maxProblems {
		errs = append(errs, fmt.Errorf("%s: stopped after %d errors", text.Safe(f.name), maxProblems))
	}
	return errors.Join(errs...)
}

// get returns the value of a mapping's key, or nil.
func (n *node) get(key string) *node {
	for _, f := range n.fields {
		if f.key.text == key {
			return f.value
		}
	}
	return nil
}

func (n *node) isEmpty() bool {
	return n.kind != brokenNode && strings.TrimSpace(n.text) == "" && len(n.items) == 0 && len(n.fields) == 0
}

// is reports whether n holds something of the wanted kind, and fails if not.
// Nothing empty passes, since a condition that is skipped widens its rule.
func (n *node) is(want nodeKind, what string) bool {
	switch {
	case n.kind == brokenNode:
	case n.isEmpty():
		n.fail(what + " is empty; give it a value, or remove it")
	case n.kind != want:
		n.fail(fmt.Sprintf("%s is %s; it must be %s", what, n.kind, want))
	default:
		return true
	}
	return false
}

// each returns the items of a list, or n alone.
func (n *node) each() []*node {
	if len(n.items) > 0 {
		return n.items
	}
	return []*node{n}
}

// String returns n on one line, much as it was written.
func (n *node) String() string {
	var parts []string
	for _, item := range n.items {
		parts = append(parts, item.String())
	}
	for _, f := range n.fields {
		parts = append(parts, f.key.text+": "+f.value.String())
	}
	switch n.kind {
	case listNode:
		return "[" + strings.Join(parts, ", ") + "]"
	case mappingNode:
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return strings.Join(strings.Fields(n.text), " ")
	}
}

// failUnknown refuses a word that is none of the known ones.
func (n *node) failUnknown(what string, known []string) {
	fix := "write one of: " + strings.Join(known, ", ")
	if guess := text.Closest(n.text, known); guess != "" {
		fix = fmt.Sprintf("did you mean %q?", guess)
	}
	n.fail(fmt.Sprintf("unknown %s %s; %s", what, text.Quote(n.text), fix))
}
