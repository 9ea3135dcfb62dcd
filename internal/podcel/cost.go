package podcel

import (
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

// CEL charges for a call only when it has returned, and takes some calls for cheap
// whatever their arguments hold. This file closes both gaps. Work is counted in bytes.
const (
	// costLimit is a few milliseconds of work for one object.
	costLimit = 100_000
	// maxWork is for one call. It is several times the largest object that etcd stores.
	maxWork      = 8 << 20
	workPerCost  = 1000
	workPerValue = 16
	// maxRegexSize counts instructions: .{1000} has a thousand.
	maxRegexSize = 20_000
)

// workOf estimates what a call reads or writes. It is 0 where CEL's own cost is enough.
func workOf(function string, args []ref.Val) int {
	switch function {
	case "replace":
		text, _ := args[0].(types.String)
		old, _ := args[1].(types.String)
		matches := strings.Count(string(text), string(old))
		if limit, ok := args[len(args)-1].(types.Int); ok && limit >= 0 {
			matches = min(matches, int(limit))
		}
		return matches * length(args[2])
	case "indexOf", "lastIndexOf":
		return length(args[0]) * length(args[1])
	case "matches":
		return workOfMatch(args[0], args[1])
	case "join":
		return sizeOf(args[0], maxWork) + count(args[0])*length(args[len(args)-1])
	case "format", "optional.unwrap", "unwrapOpt":
		return sizeOf(args[len(args)-1], maxWork)
	case operators.Equals, operators.NotEquals:
		return smallerSize(args[0], args[1])
	case operators.In:
		if items := count(args[1]); items > 0 {
			return items * smallerSize(args[0], args[1])
		}
	case operators.Add, operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals,
		"size", "bytes", "string", "int", "uint", "double", "duration", "timestamp":
		return max(length(args[0]), length(args[len(args)-1]))
	}
	return 0
}

func workOfMatch(text, pattern ref.Val) int {
	// Measuring a pattern takes longer than matching a name.
	const short, stepsPerByte = 10_000, 8
	source, _ := pattern.(types.String)
	if length(text)*len(source) < short {
		return 0
	}
	size, _ := types.RegexProgramSize(string(source))
	return length(text) * size / stepsPerByte
}

// length is 0 for what is not a string or bytes.
func length(v ref.Val) int {
	switch v := v.(type) {
	case types.String:
		return len(v)
	case types.Bytes:
		return len(v)
	}
	return 0
}

// count is 0 for what is not a list. Adding lists copies nothing, so one may claim any length.
func count(v ref.Val) int {
	if list, ok := v.(traits.Lister); ok {
		if n, ok := list.Size().(types.Int); ok {
			return int(min(n, maxWork))
		}
	}
	return 0
}

// smallerSize bounds a comparison, and reads little more of the larger value than that does.
func smallerSize(a, b ref.Val) int {
	for limit := workPerCost; ; limit *= 4 {
		if size := min(sizeOf(a, limit), sizeOf(b, limit)); size <= limit || size > maxWork {
			return size
		}
	}
}

// sizeOf stops once it has passed the limit. A list may hold another one many times over.
func sizeOf(v ref.Val, limit int) int {
	size := workPerValue*(1+count(v)) + length(v)
	switch v := v.(type) {
	case *types.Optional:
		if v.HasValue() {
			size += sizeOf(v.GetValue(), limit-size)
		}
	case traits.Iterable:
		entries, isMap := v.(traits.Mapper)
		for items := v.Iterator(); size <= limit && items.HasNext() == types.True; {
			item := items.Next()
			if size += sizeOf(item, limit-size); isMap {
				size += sizeOf(entries.Get(item), limit-size)
			}
		}
	}
	return size
}

// workCost charges for large arguments, so that a loop cannot repeat a large call.
type workCost struct{}

func (workCost) CallCost(function, _ string, args []ref.Val, _ ref.Val) *uint64 {
	switch work := workOf(function, args); {
	case work < workPerCost:
		return nil
	case work > maxWork:
		return new(uint64(costLimit + 1))
	default:
		return new(uint64(work / workPerCost))
	}
}

// checkedFirst are the functions of which a single call can exhaust the machine.
var checkedFirst = []string{
	"replace", "indexOf", "lastIndexOf", "matches", "join", "format", "optional.unwrap", "unwrapOpt", operators.Equals, operators.NotEquals, operators.In,
}

// refuseLargeCalls makes those functions fail before they start on too much work.
func refuseLargeCalls(env *cel.Env) interpreter.InterpretableDecoratorV2 {
	return func(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		call, ok := step.(interpreter.InterpretableCall)
		if !ok || !slices.Contains(checkedFirst, call.Function()) {
			return step, nil
		}
		run, err := implementationOf(env, call)
		if run == nil {
			return step, err
		}
		return interpreter.NewCall(call.ID(), call.Function(), call.OverloadID(), call.Args(), func(args ...ref.Val) ref.Val {
			if workOf(call.Function(), args) > maxWork {
				return types.NewErr("cost limit exceeded: a call would work on more than %d MiB", maxWork>>20)
			}
			return run(args...)
		}), nil
	}
}

// implementationOf returns nil for a comparison with a literal, which is always cheap.
func implementationOf(env *cel.Env, call interpreter.InterpretableCall) (func(...ref.Val) ref.Val, error) {
	literal, hasLiteral := call.Args()[len(call.Args())-1].(interpreter.InterpretableConst)
	switch function := call.Function(); {
	case function == operators.Equals && !hasLiteral:
		return func(args ...ref.Val) ref.Val { return types.Equal(args[0], args[1]) }, nil
	case function == operators.NotEquals && !hasLiteral:
		return func(args ...ref.Val) ref.Val { return types.Bool(types.Equal(args[0], args[1]) != types.True) }, nil
	case function == operators.Equals, function == operators.NotEquals:
		return nil, nil
	case function == "matches" && hasLiteral:
		source, _ := literal.Value().(types.String)
		pattern, err := regexp.Compile(string(source))
		if err != nil {
			return nil, err
		}
		return func(args ...ref.Val) ref.Val {
			if text, ok := args[0].(types.String); ok {
				return types.Bool(pattern.MatchString(string(text)))
			}
			return types.NoSuchOverloadErr()
		}, nil
	}
	bindings, err := env.Functions()[call.Function()].Bindings()
	if err != nil {
		return nil, err
	}
	// The binding with the function's own name picks among its overloads.
	binding := bindings[slices.IndexFunc(bindings, func(b *functions.Overload) bool { return b.Operator == call.Function() })]
	return func(args ...ref.Val) ref.Val {
		switch {
		case binding.OperandTrait != 0 && !args[0].Type().HasTrait(binding.OperandTrait):
			return types.NoSuchOverloadErr()
		case len(args) == 1 && binding.Unary != nil:
			return binding.Unary(args[0])
		case len(args) == 2 && binding.Binary != nil:
			return binding.Binary(args[0], args[1])
		}
		return binding.Function(args...)
	}, nil
}
