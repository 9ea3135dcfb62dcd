package podcel

import (
	"cmp"
	"fmt"
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
)

// index gives the shape of a.b or a[b], and with optional that of a.?b or a[?b].
func (c *typeCheck) index(e ast.Expr, of, keys union, optional bool) union {
	var containers, result union
	for _, s := range of {
		if s.kind == optionalKind {
			containers, optional = containers.or(s.items), true
		} else {
			containers = containers.or(union{s})
		}
	}
	main := containers.withoutFallbacks()
	var wrongKey *mismatch
	for _, key := range keys.withoutFallbacks() {
		var problem *mismatch
		fits := len(main) == 0
		for _, container := range containers {
			value, m := c.member(container, key)
			if slices.Contains(main, container) {
				problem, fits = cmp.Or(problem, m), fits || m == nil
				result = result.or(value)
			} else {
				result = result.orElse(value)
			}
		}
		if !fits && (key.constant != nil || len(result) == 0) {
			wrongKey = cmp.Or(wrongKey, problem)
		}
	}
	switch {
	case wrongKey != nil:
		return c.fail(e, wrongKey.cause, wrongKey.fix)
	case of.has(types.DynType):
		// It may be an optional, and then so is the result.
		return anything
	case optional:
		return optionalOf(result)
	}
	return result
}

func (c *typeCheck) member(of, key *shape) (union, *mismatch) {
	name, named := key.name()
	switch {
	case of.kind == types.DynType:
		return anything, nil
	case of.object != nil && named:
		if f := of.object.fields[name]; f != nil {
			return shapeOfGoType(f.goType), nil
		}
		return nil, noSuchField(of.object, name)
	case of.kind == mapKind:
		for _, e := range of.entries {
			if key.constant != nil && e.key.isConstant() && e.key[0].constant.Equal(key.constant) == types.True {
				return e.value, nil
			}
		}
		if m := c.compare(of.keys, union{key}); m != nil {
			return nil, m
		}
		return of.items, nil
	case of.kind == listKind && (key.isNumber() || key.kind == types.DynType):
		if i, ok := key.constant.(types.Int); ok && i >= 0 && int(i) < len(of.elements) {
			return of.elements[i], nil
		}
		return of.items, nil
	case of.kind == listKind:
		return nil, &mismatch{fmt.Sprintf("reads %s of %s", describeKey(key), union{of}), "pick an item with [0], or test the items with exists() or all()"}
	}
	return nil, &mismatch{fmt.Sprintf("reads %s of %s, which has no fields", describeKey(key), union{of}), fixFor("use the value itself", union{of})}
}
