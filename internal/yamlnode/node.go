// Package yamlnode reads the YAML of rules files. Each value keeps its text as
// typed and its position, so that an error can point to it. The size is
// limited, with aliases expanded.
package yamlnode

import (
	"fmt"
	"strings"

	"podsweep/internal/text"
)

// A Kind is the shape of a value.
type Kind int

// The kinds.
const (
	Null Kind = iota
	Scalar
	List
	Mapping
	// Broken has had its problem reported, so readers pass over it.
	Broken
)

func (k Kind) String() string {
	return [...]string{"nothing", "a single value", "a list", "a mapping", "an error"}[k]
}

// A Node is a YAML value, as typed, with aliases and merges resolved.
type Node struct {
	Position
	Kind   Kind
	Text   string
	Items  []*Node
	Fields []Field
}

// A Field is one entry of a mapping.
type Field struct{ Key, Value *Node }

// Get returns the value of a mapping's key, or nil.
func (n *Node) Get(key string) *Node {
	for _, f := range n.Fields {
		if f.Key.Text == key {
			return f.Value
		}
	}
	return nil
}

func (n *Node) isEmpty() bool {
	return n.Kind != Broken && strings.TrimSpace(n.Text) == "" && len(n.Items) == 0 && len(n.Fields) == 0
}

// Is reports whether n holds something of the wanted kind, and fails if not.
// Nothing empty passes, since a condition that is skipped widens its rule.
func (n *Node) Is(want Kind, what string) bool {
	switch {
	case n.Kind == Broken:
	case n.isEmpty():
		n.Fail(what + " is empty; give it a value, or remove it")
	case n.Kind != want:
		n.Fail(fmt.Sprintf("%s is %s; it must be %s", what, n.Kind, want))
	default:
		return true
	}
	return false
}

// Each returns the items of a list, or n alone.
func (n *Node) Each() []*Node {
	if len(n.Items) > 0 {
		return n.Items
	}
	return []*Node{n}
}

// String returns n on one line, much as it was written.
func (n *Node) String() string {
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, item.String())
	}
	for _, f := range n.Fields {
		parts = append(parts, f.Key.Text+": "+f.Value.String())
	}
	switch n.Kind {
	case List:
		return "[" + strings.Join(parts, ", ") + "]"
	case Mapping:
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return strings.Join(strings.Fields(n.Text), " ")
	}
}

// FailUnknown refuses a word that is none of the known ones.
func (n *Node) FailUnknown(what string, known []string) {
	fix := "write one of: " + strings.Join(known, ", ")
	if guess := text.Closest(n.Text, known); guess != "" {
		fix = fmt.Sprintf("did you mean %q?", guess)
	}
	n.Fail(fmt.Sprintf("unknown %s %s; %s", what, text.Quote(n.Text), fix))
}
