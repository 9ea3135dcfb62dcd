package podcel

import (
	"fmt"
	"maps"
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
)

// checkTypes refuses what cannot work on any pod. Without it,
// !has(pod.metadata.lables) would compile, and hold for every pod.
func checkTypes(checked *ast.AST, of *subject) error {
	c := &typeCheck{ast: checked, compared: map[[2]*shape]*mismatch{}, spellings: map[int64]union{}}
	result := c.shapeOf(checked.Expr(), scope{of.variable: objectOf(of.schema())})
	if c.err == nil && !result.withoutFallbacks().mayBe(types.BoolType) {
		return fmt.Errorf("gives %s; it must give true or false, so %s", result, fixForCondition(result))
	}
	return c.err
}

type typeCheck struct {
	ast *ast.AST
	// err is the first mistake.
	err      error
	compared map[[2]*shape]*mismatch
	// spellings holds what a literal stands for, by its ID.
	spellings map[int64]union
}

type scope map[string]union

func (s scope) with(name string, value union) scope {
	inner := maps.Clone(s)
	inner[name] = value
	return inner
}

func (c *typeCheck) fail(e ast.Expr, cause, fix string) union {
	if c.err == nil {
		c.err = fmt.Errorf("%s, %s; %s", cause, at(c.ast.SourceInfo().GetStartLocation(e.ID())), fix)
	}
	return anything
}

func (c *typeCheck) shapeOf(e ast.Expr, vars scope) union {
	switch e.Kind() {
	case ast.LiteralKind:
		if all := c.spellings[e.ID()]; all != nil {
			return all
		}
		return c.literal(e)
	case ast.IdentKind:
		if value, found := vars[e.AsIdent()]; found {
			return value
		}
	case ast.SelectKind:
		selection := e.AsSelect()
		value := c.index(e, c.shapeOf(selection.Operand(), vars), union{{kind: types.StringType, constant: types.String(selection.FieldName())}}, false)
		if selection.IsTestOnly() {
			return boolean
		}
		return value
	case ast.CallKind:
		return c.call(e, vars)
	case ast.ListKind:
		return c.listLiteral(e.AsList(), vars)
	case ast.MapKind:
		return c.mapLiteral(e.AsMap(), vars)
	case ast.ComprehensionKind:
		return c.macro(e, vars)
	default:
	}
	return shapeOfCELType(c.ast.GetType(e.ID()))
}

func (c *typeCheck) literal(e ast.Expr) union {
	return union{{kind: shapeOfCELType(c.ast.GetType(e.ID()))[0].kind, constant: e.AsLiteral()}}
}

func (c *typeCheck) listLiteral(list ast.ListExpr, vars scope) union {
	s := &shape{kind: listKind}
	for i, element := range list.Elements() {
		item := c.shapeOf(element, vars)
		if slices.Contains(list.OptionalIndices(), int32(i)) {
			item = item.contents()
		}
		s.items, s.elements = s.items.or(item), append(s.elements, item)
	}
	if len(list.OptionalIndices()) > 0 {
		s.elements = nil
	}
	return union{s}
}

func (c *typeCheck) mapLiteral(literal ast.MapExpr, vars scope) union {
	s := &shape{kind: mapKind}
	for _, e := range literal.Entries() {
		key, value := c.shapeOf(e.AsMapEntry().Key(), vars), c.shapeOf(e.AsMapEntry().Value(), vars)
		if e.AsMapEntry().IsOptional() {
			value = value.contents()
		}
		s.keys, s.items, s.entries = s.keys.or(key), s.items.or(value), append(s.entries, entry{key, value})
	}
	return union{s}
}

// macro follows the loop into which the parser turns all, exists, map, filter and optMap.
func (c *typeCheck) macro(e ast.Expr, vars scope) union {
	loop := e.AsComprehension()
	over := c.shapeOf(loop.IterRange(), vars)
	if main := over.withoutFallbacks(); !main.mayBe(listKind) && !main.mayBe(mapKind) {
		return c.fail(e, fmt.Sprintf("loops over %s", over), fixFor("loop over a list or a map", over))
	}
	start := c.shapeOf(loop.AccuInit(), vars)
	step := c.shapeOf(loop.LoopStep(), vars.with(loop.AccuVar(), start).with(loop.IterVar(), members(over)))
	// The step of map and filter gives the list so far, or a longer one.
	if step.has(listKind) && len(start) == 1 && start[0].kind == listKind && len(start[0].items) == 0 {
		step = listOf(step.contents())
	}
	return c.shapeOf(loop.Result(), vars.with(loop.AccuVar(), step))
}

// members gives what a loop and the operator "in" see: the items of a list, and the keys of a map.
func members(of union) (all union) {
	for _, s := range of {
		if s.kind == mapKind {
			all = all.or(s.keys)
		} else {
			all = all.or(union{s}.contents())
		}
	}
	return all
}
