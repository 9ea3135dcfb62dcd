package podcel

import (
	"fmt"
	"slices"
	"sync"

	"cel.dev/cel-go/checker"
	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/decls"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"

	"podsweep/internal/text"
)

// call follows the calls that pass a part of the pod on, or take any type.
// CEL's checker judges the others.
func (c *typeCheck) call(e ast.Expr, vars scope) union {
	call := e.AsCall()
	if _, isChain := comparisonIn[call.FunctionName()]; isChain {
		c.noteSpellings(e)
	}
	var args []union
	if call.IsMemberFunction() {
		args = append(args, c.shapeOf(call.Target(), vars))
	}
	for _, arg := range call.Args() {
		args = append(args, c.shapeOf(arg, vars))
	}
	switch call.FunctionName() {
	case untyped:
		return args[0]
	case operators.Index:
		return c.index(e, args[0], args[1], false)
	case operators.OptIndex, operators.OptSelect:
		return c.index(e, args[0], args[1], true)
	case operators.Equals, operators.NotEquals:
		return c.requireAlike(e, args[0], args[1])
	case operators.In:
		return c.in(e, args[0], args[1])
	case operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot:
		for i, arg := range args {
			c.requireCondition(call.Args()[i], arg)
		}
		return boolean
	case operators.Conditional:
		c.requireCondition(call.Args()[0], args[0])
		return either(args[1], args[2])
	case "optional.of", "optional.ofNonZeroValue":
		return optionalOf(args[0])
	case "optional.none":
		return optionalOf(nil)
	}
	c.checkLiteral(e, args)
	result := c.overload(e, args)
	switch name := call.FunctionName(); {
	case name == "value":
		return args[0].contents()
	case name == "orValue":
		return args[0].contents().orElse(args[1])
	case name == "or":
		return optionalOf(either(args[0].contents(), args[1].contents()))
	case name == "first", name == "last":
		return optionalOf(args[0].contents())
	case name == "optional.unwrap", name == "unwrapOpt":
		return listOf(args[0].contents().contents())
	case name == operators.Add && len(result) == 1 && result.has(listKind):
		return listOf(args[0].contents().or(args[1].contents()))
	}
	return result
}

// either takes a literal beside another value for that value's default.
func either(a, b union) union {
	isDefault := func(u union) bool {
		return u.isConstant() || len(u) == 1 && u[0].kind == mapKind && len(u[0].keys) == 0
	}
	switch {
	case isDefault(a) == isDefault(b):
		return a.or(b)
	case isDefault(a):
		return b.orElse(a)
	}
	return a.orElse(b)
}

func (c *typeCheck) requireCondition(e ast.Expr, value union) {
	if !value.withoutFallbacks().mayBe(types.BoolType) {
		c.fail(e, fmt.Sprintf("has %s where it needs true or false", value), fixForCondition(value))
	}
}

func (c *typeCheck) requireAlike(e ast.Expr, a, b union) union {
	if m := c.compare(a, b); m != nil {
		c.fail(e, m.cause, m.fix)
	}
	return boolean
}

func (c *typeCheck) in(e ast.Expr, value, container union) union {
	main := container.withoutFallbacks()
	if !main.mayBe(listKind) && !main.mayBe(mapKind) {
		return c.fail(e, fmt.Sprintf(`uses "in" on %s`, container), fixFor("give it a list or a map, or use contains() on a string", container))
	}
	if slices.ContainsFunc(main, func(s *shape) bool { return s.object != nil }) && !main.has(listKind) {
		c.index(e, container, value, false)
		return boolean
	}
	if len(container) == 1 {
		for _, element := range container[0].elements {
			if !alsoQuoted(element, container[0].items) {
				c.requireAlike(e, value, element)
			}
		}
	}
	return c.requireAlike(e, value, members(container))
}

// checkLiteral refuses a quantity or a time zone that would fail for every pod.
func (c *typeCheck) checkLiteral(e ast.Expr, args []union) {
	last := args[len(args)-1]
	if !last.isConstant() {
		return
	}
	literal, isString := last[0].name()
	switch function := e.AsCall().FunctionName(); {
	case !isString:
	case function == "quantity":
		if _, err := parseQuantity(literal); err != nil {
			c.fail(e, "has "+text.Quote(literal)+", which is no quantity", `write one such as "500m", "2G" or "2Gi"`)
		}
	case len(args) == 2:
		if _, _, err := namedZone(function, literal); err != nil {
			c.fail(e, "has "+text.Quote(literal)+", which is no time zone", `write one such as "Europe/Berlin" or "+01:00"`)
		}
	}
}

// overload requires that some of the types which the arguments may have fit
// the function, and gives what it then returns.
func (c *typeCheck) overload(e ast.Expr, args []union) (result union) {
	call := e.AsCall()
	main := make([]union, len(args))
	for i, arg := range args {
		main[i] = arg.withoutFallbacks()
	}
	for _, kinds := range combinations(main) {
		returns, err := checkCall(call, kinds)
		if err != nil {
			return c.fail(e, "cannot be checked", err.Error())
		}
		if len(returns) > 0 && !result.has(returns[0].kind) {
			result = result.or(returns)
		}
	}
	if len(result) == 0 {
		m := noOverload(call.FunctionName(), args)
		return c.fail(e, m.cause, m.fix)
	}
	return result
}

// combinations gives each way to pick one type for every argument.
func combinations(args []union) [][]*types.Type {
	all := [][]*types.Type{nil}
	for _, arg := range args {
		var kinds []*types.Type
		for _, s := range arg {
			if !slices.Contains(kinds, s.kind) {
				kinds = append(kinds, s.kind)
			}
		}
		if len(kinds) == 0 || len(kinds) > 3 {
			kinds = []*types.Type{types.DynType}
		}
		var longer [][]*types.Type
		for _, before := range all {
			for _, kind := range kinds {
				longer = append(longer, append(slices.Clip(before), kind))
			}
		}
		all = longer
	}
	return all
}

// checkCall has CEL's checker judge a call with arguments of the given types.
// It gives nothing if they do not fit.
func checkCall(call ast.CallExpr, kinds []*types.Type) (union, error) {
	env, err := callEnv()
	if err != nil {
		return nil, err
	}
	const callID = 1
	factory := ast.NewExprFactory()
	args := make([]ast.Expr, len(kinds))
	for i, kind := range kinds {
		args[i] = factory.NewIdent(int64(callID+1+i), variableOf(kind))
	}
	typed := factory.NewCall(callID, call.FunctionName(), args...)
	if call.IsMemberFunction() {
		typed = factory.NewMemberCall(callID, call.FunctionName(), args[0], args[1:]...)
	}
	source := common.NewTextSource("")
	checked, issues := checker.Check(ast.NewAST(typed, ast.NewSourceInfo(source)), source, env)
	if len(issues.GetErrors()) > 0 {
		return nil, nil
	}
	return shapeOfCELType(checked.GetType(callID)), nil
}

func variableOf(kind *types.Type) string { return "@" + kind.String() }

// callEnv has the functions of podEnv, and one variable of each type.
var callEnv = sync.OnceValues(func() (*checker.Env, error) {
	pod, err := podSubject.env()
	if err != nil {
		return nil, err
	}
	env, err := checker.NewEnv(pod.Container, pod.CELTypeProvider(), checker.CrossTypeNumericComparisons(true))
	for _, function := range pod.Functions() {
		if err == nil && !function.IsDeclarationDisabled() {
			err = env.AddFunctions(function)
		}
	}
	for _, kind := range append([]*types.Type{types.DynType, listKind, mapKind, optionalKind}, scalarKinds...) {
		if err == nil {
			err = env.AddIdents(decls.NewVariable(variableOf(kind), kind))
		}
	}
	return env, err
})
