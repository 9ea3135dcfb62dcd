package podcel

import (
	"fmt"
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
)

// ComparedOptional is for an expression over a variable that holds JSON with no
// schema. It describes the first comparison of an optional with null or a plain
// value, which are never equal, or returns "". If such comparisons leave the
// expression only one result, decides is true.
func ComparedOptional(env *cel.Env, source, variable string) (problem string, decides bool) {
	checked, issues := Check(env, source)
	if issues.Err() != nil {
		return "", false
	}
	c := optionalCheck{checked.NativeRep(), variable}
	ast.PostOrderVisit(c.ast.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if problem == "" && c.comparesUnlike(e) {
			problem = fmt.Sprintf("compares an optional with null or a plain value, which are never equal, %s; %s",
				at(c.ast.SourceInfo().GetStartLocation(e.ID())), fixOptional)
		}
	}))
	return problem, problem != "" && c.result(c.ast.Expr()) != varies
}

type optionalCheck struct {
	ast      *ast.AST
	variable string
}

func (c optionalCheck) comparesUnlike(e ast.Expr) bool {
	switch args := e.AsCall().Args(); e.AsCall().FunctionName() {
	case operators.Equals, operators.NotEquals:
		return c.isOptional(args[0]) && c.isPlain(args[1]) || c.isOptional(args[1]) && c.isPlain(args[0])
	case operators.In:
		return c.isOptional(args[0]) && c.isPlain(args[1])
	}
	return false
}

// container returns a for a.b and a[b], or nil.
func container(e ast.Expr) ast.Expr {
	switch {
	case e.Kind() == ast.SelectKind && !e.AsSelect().IsTestOnly():
		return e.AsSelect().Operand()
	case e.AsCall().FunctionName() == operators.Index:
		return e.AsCall().Args()[0]
	}
	return nil
}

// isOptional also knows what CEL's checker forgets when it reads from a dyn.
func (c optionalCheck) isOptional(e ast.Expr) bool {
	if of := container(e); of != nil && c.isOptional(of) {
		return true
	}
	return slices.Contains([]string{operators.OptSelect, operators.OptIndex}, e.AsCall().FunctionName()) ||
		c.ast.GetType(e.ID()).TypeName() == optionalKind.TypeName()
}

// isPlain holds if e is surely no optional, and no list of them.
func (c optionalCheck) isPlain(e ast.Expr) bool {
	switch of := container(e); {
	case of != nil:
		return c.isPlain(of)
	case e.Kind() == ast.IdentKind && e.AsIdent() == c.variable:
		return true
	case e.Kind() == ast.ListKind:
		return !slices.ContainsFunc(e.AsList().Elements(), func(item ast.Expr) bool { return !c.isPlain(item) })
	case e.Kind() == ast.MapKind:
		return len(e.AsMap().Entries()) == 0
	}
	return !c.isOptional(e) && slices.ContainsFunc(scalarKinds, c.ast.GetType(e.ID()).IsExactType)
}

// An outcome is ordered so that "and" is min, "or" is max, and "not" is minus.
type outcome int

const (
	never outcome = iota - 1
	varies
	always
)

func (c optionalCheck) result(e ast.Expr) outcome {
	function, args := e.AsCall().FunctionName(), e.AsCall().Args()
	switch {
	case c.comparesUnlike(e) && function == operators.NotEquals, e.Kind() == ast.LiteralKind && e.AsLiteral() == types.True:
		return always
	case c.comparesUnlike(e), e.Kind() == ast.LiteralKind && e.AsLiteral() == types.False:
		return never
	case function == operators.LogicalNot:
		return -c.result(args[0])
	case function == operators.LogicalAnd:
		return min(c.result(args[0]), c.result(args[1]))
	case function == operators.LogicalOr:
		return max(c.result(args[0]), c.result(args[1]))
	case function == operators.Conditional:
		switch c.result(args[0]) {
		case always:
			return c.result(args[1])
		case never:
			return c.result(args[2])
		default:
		}
	case e.Kind() == ast.ComprehensionKind:
		// An exists() or all() whose test is fixed no longer looks at the items.
		step := e.AsComprehension().LoopStep().AsCall()
		if _, isChain := comparisonIn[step.FunctionName()]; isChain {
			return c.result(step.Args()[1])
		}
	}
	return varies
}
