package podcel

import (
	"cmp"
	"slices"

	"cel.dev/cel-go/common/types"
)

// compare tells why a and b can never be equal, or returns nil. At run time CEL
// finds unlike types unequal, and reports no error.
func (c *typeCheck) compare(a, b union) *mismatch {
	if testsForNull(a, b) || testsForNull(b, a) {
		return nil
	}
	var problem *mismatch
	for _, x := range a {
		for _, y := range b {
			m := c.compareShapes(x, y)
			if m == nil && !differFromFallback(x, y) {
				return nil
			}
			problem = cmp.Or(problem, m)
		}
	}
	return problem
}

// testsForNull allows null beside any value but an optional, which is never null.
func testsForNull(value, null union) bool {
	return len(null) == 1 && null.has(types.NullType) && slices.ContainsFunc(value, func(s *shape) bool { return s.kind != optionalKind })
}

// differFromFallback finds labels.?pinned.orValue(false) == true, where only
// the default has the right type, and that is another value.
func differFromFallback(x, y *shape) bool {
	return (x.fallback || y.fallback) && x.constant != nil && y.constant != nil && x.constant.Equal(y.constant) != types.True
}

func (c *typeCheck) compareShapes(x, y *shape) *mismatch {
	switch {
	case x.kind == types.DynType || y.kind == types.DynType || x.isNumber() && y.isNumber():
		return nil
	case x.kind != y.kind, x.object != nil && y.object != nil && !shareAField(x.object, y.object):
		return unlike(x, y)
	}
	// Nested literals can reach one pair by very many ways.
	m, found := c.compared[[2]*shape{x, y}]
	if !found {
		m = cmp.Or(c.compareLiteral(x, y), c.compareLiteral(y, x), c.compare(x.items, y.items))
		c.compared[[2]*shape{x, y}] = m
	}
	return m
}

// compareLiteral requires that each part of the literal fits the other value.
func (c *typeCheck) compareLiteral(literal, other *shape) *mismatch {
	if name, ok := literal.name(); ok && other.keyOf != nil && other.keyOf.fields[name] == nil {
		return noSuchField(other.keyOf, name)
	}
	for _, element := range literal.elements {
		if m := c.compare(other.items, element); m != nil {
			return m
		}
	}
	for _, e := range literal.entries {
		for _, key := range e.key {
			value, m := c.member(other, key)
			if m = cmp.Or(m, c.compare(value, e.value)); m != nil {
				return m
			}
		}
	}
	return nil
}

// shareAField lets a Container be compared with an EphemeralContainer: as JSON they can be equal.
func shareAField(a, b *schema) bool {
	for name := range a.fields {
		if b.fields[name] != nil {
			return true
		}
	}
	return a == b
}
