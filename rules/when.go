package rules

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/ext"
	"k8s.io/apimachinery/pkg/runtime"

	"podsweep/internal/text"
)

const (
	// celCostLimit is a few milliseconds of work for one pod.
	celCostLimit = 100_000
	celMaxLength = 4096
)

// celEnvironment is built on first use, so that rules without when pay nothing.
var celEnvironment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(
		cel.Variable("pod", cel.MapType(cel.StringType, cel.DynType)),
		cel.Variable("now", cel.TimestampType),
		cel.OptionalTypes(),
		cel.CrossTypeNumericComparisons(true),
		cel.ParserExpressionSizeLimit(celMaxLength),
		cel.ASTValidators(cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals(), cel.ValidateRegexLiterals()),
		ext.Strings(),
	)
})

// celInput holds the variables, in the form that the library takes.
type celInput = map[string]any

func readWhen(v value, _ *rule) check {
	source, ok := v.word()
	if !ok {
		return check{}
	}
	program, err := compileCEL(source)
	if err != nil {
		v.Fail("when " + err.Error())
		return check{}
	}
	return check{
		test: func(in input) finding {
			holds, err := in.evaluateCEL(program)
			if err != nil {
				return undecidedBy(whenFailed{err})
			}
			return holdsIf(holds)
		},
		describe: func(_ input, f finding) string { return f.foundOr(strconv.FormatBool(f.truth == yes)) },
	}
}

func compileCEL(source string) (cel.Program, error) {
	env, err := celEnvironment()
	if err != nil {
		return nil, err
	}
	checked, issues := env.Compile(source)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, fmt.Errorf("is not valid CEL at %d:%d of the expression: %s; its variables are pod and now",
			max(first.Location.Line(), 1), max(first.Location.Column(), 0)+1, text.Clip(strings.TrimSpace(first.Message), 200))
	}
	if output := checked.OutputType(); !output.IsExactType(cel.BoolType) && !output.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("gives %s; it must give true or false, so compare the value with something", output)
	}
	root := checked.NativeRep().Expr()
	if root.Kind() == ast.LiteralKind && root.AsLiteral() == types.False {
		return nil, fmt.Errorf("is %s, so the rule can never match; comment the rule out instead", source)
	}
	if err := checkPodFields(root); err != nil {
		return nil, err
	}
	return env.Program(checked, cel.CostLimit(celCostLimit))
}

func (e *evaluation) evaluateCEL(program cel.Program) (bool, error) {
	if e.cel == nil {
		pod, err := runtime.DefaultUnstructuredConverter.ToUnstructured(e.pod.Pod)
		if err != nil {
			return false, err
		}
		// The items of a list come without these.
		pod["apiVersion"], pod["kind"] = "v1", "Pod"
		e.cel = celInput{"pod": pod, "now": e.now}
	}
	result, _, err := program.Eval(e.cel)
	if err != nil {
		return false, err
	}
	holds, ok := result.(types.Bool)
	if !ok {
		return false, fmt.Errorf("gave %s, not true or false", result.Type().TypeName())
	}
	return bool(holds), nil
}
