package podcel

import (
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types/ref"
)

const (
	// untyped is like dyn, but checkTypes sees through it. No source can spell it.
	untyped = "@untyped"
	// maxTypedContainers is how many lists, maps and optionals keep their types in CEL's checker.
	maxTypedContainers = 12
)

var untypedFunction = cel.Function(untyped, cel.Overload("untyped", []*cel.Type{cel.DynType}, cel.DynType, cel.UnaryBinding(func(v ref.Val) ref.Val { return v })))

// Check is env.Compile in bounded time. CEL's checker has no limit on the size of a
// type, and each .map(x, {x: x}) doubles one. So the later containers are hidden from it.
func Check(env *cel.Env, source string) (*cel.Ast, *cel.Issues) {
	parsed, issues := env.Parse(source)
	if issues.Err() != nil {
		return nil, issues
	}
	tree, factory := parsed.NativeRep(), ast.NewExprFactory()
	containers, lastID := 0, ast.MaxID(tree)
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if !isContainer(e) {
			return
		}
		if containers++; containers > maxTypedContainers {
			lastID++
			inner := factory.NewUnspecifiedExpr(lastID)
			inner.SetKindCase(e)
			place, _ := tree.SourceInfo().GetOffsetRange(e.ID())
			tree.SourceInfo().SetOffsetRange(lastID, place)
			e.SetKindCase(factory.NewCall(e.ID(), untyped, inner))
		}
	}))
	return env.Check(parsed)
}

// isContainer reports whether the type of e holds another type.
func isContainer(e ast.Expr) bool {
	// The parser leaves optional.of as the method "of", except in a macro.
	wrappers := []string{"type", "of", "ofNonZeroValue", "none", "optional.of", "optional.none"}
	return e.Kind() == ast.ListKind || e.Kind() == ast.MapKind || slices.Contains(wrappers, e.AsCall().FunctionName())
}
