package rules

import (
	"fmt"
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

func readWhen(v value, _ *rule) test {
	source, ok := v.word()
	if !ok {
		return nil
	}
	program, err := compileCEL(source)
	if err != nil {
		v.fail("when " + err.Error())
		return nil
	}
	return func(s *subject) finding {
		holds, err := s.evaluateCEL(program)
		if err != nil {
			return undecided("when: " + text.Clip(err.Error(), 200))
		}
		return s.saw(holds, func() string { return fmt.Sprint(holds) })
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

func (s *subject) evaluateCEL(program cel.Program) (bool, error) {
	if s.cel == nil {
		pod, err := runtime.DefaultUnstructuredConverter.ToUnstructured(s.pod)
		if err != nil {
			return false, err
		}
		// The items of a list come without these.
		pod["apiVersion"], pod["kind"] = "v1", "Pod"
		s.cel = celInput{"pod": pod, "now": s.now}
	}
	result, _, err := program.Eval(s.cel)
	if err != nil {
		return false, err
	}
	holds, ok := result.(types.Bool)
	if !ok {
		return false, fmt.Errorf("gave %s, not true or false", result.Type().TypeName())
	}
	return bool(holds), nil
}
