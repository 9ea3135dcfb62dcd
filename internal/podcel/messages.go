package podcel

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"

	"podsweep/internal/text"
)

// A mismatch is a mistake that has no place yet.
type mismatch struct{ cause, fix string }

const (
	fixOptional = `take the value out of the optional with orValue(), as in .orValue(""), or test it with hasValue()`
	fixTime     = "a time in the pod is a string, so write timestamp() around it"
	fixAmount   = `an amount in the pod is a string, so write quantity() around both sides, as in quantity(a) == quantity("1") or quantity(a).isGreaterThan(quantity("1Gi"))`
	fixQuantity = "compare a quantity with another quantity(), by ==, isLessThan() or isGreaterThan()"
)

func noSuchField(of *schema, name string) *mismatch {
	fix := cmp.Or(text.Closest(name, slices.Sorted(maps.Keys(of.fields))), `a field that "kubectl explain" lists`)
	return &mismatch{fmt.Sprintf("reads %s, which is no field of a %s", text.Quote(name), of.name), "write " + fix}
}

func unlike(x, y *shape) *mismatch {
	fix := "compare values of one type, or convert one with int() or string()"
	for _, pair := range [][2]*shape{{x, y}, {y, x}} {
		value, other := pair[0], pair[1]
		_, quoted := other.name()
		switch {
		case value.kind == types.StringType && value.constant == nil && other.constant != nil && (other.isNumber() || other.kind == types.BoolType):
			fix = fmt.Sprintf(`write "%v" in quotes`, other.constant)
		case quoted && (value.isNumber() || value.kind == types.BoolType):
			fix = "write the value without quotes"
		case value.object != nil && other.kind != mapKind:
			fix = "compare one of the fields of the " + value.object.name
		case value.kind == listKind:
			fix = `look into the list with "in" or exists(), or take its size()`
		}
	}
	return &mismatch{fmt.Sprintf("compares %s with %s, which are never equal", union{x}, union{y}), fixFor(fix, union{x, y})}
}

func noOverload(function string, args []union) *mismatch {
	if operator, found := operators.FindReverse(function); found {
		function = operator
	}
	if slices.Contains([]string{"or", "orValue", "value", "hasValue"}, function) && !args[0].has(optionalKind) {
		return &mismatch{fmt.Sprintf("calls %s() on %s, which is not optional", function, args[0]), "read the field with .? or [?], as in pod.metadata.?labels.team"}
	}
	var names []string
	for _, arg := range args {
		names = append(names, arg.String())
	}
	return &mismatch{
		fmt.Sprintf("cannot apply %q to %s", function, strings.Join(names, " and ")),
		fixFor("give it values of the types that it takes, or convert them with int(), double() or string()", slices.Concat(args...)),
	}
}

// fixFor gives the fix for the usual mistake with such values, or else the general one.
func fixFor(general string, values union) string {
	switch {
	case values.has(optionalKind):
		return fixOptional
	case slices.ContainsFunc(values, func(s *shape) bool { return s.goType == timeStruct }):
		return fixTime
	case slices.ContainsFunc(values, func(s *shape) bool { return s.goType == quantityStruct }):
		return fixAmount
	case values.has(quantityType):
		return fixQuantity
	}
	return general
}

func fixForCondition(value union) string {
	if value.has(optionalKind) {
		return fixOptional
	}
	return "compare the value with something"
}

// fixForIssue goes with a message of CEL's own.
func fixForIssue(message, variable string) string {
	switch {
	case !strings.Contains(message, "no matching overload"):
		return "its variables are " + variable + " and now"
	case strings.Contains(message, "optional"):
		return fixOptional
	case strings.Contains(message, quantityType.TypeName()):
		return fixQuantity
	}
	return "use values of one type, or convert them with int(), double(), string() or timestamp()"
}

func describeKey(key *shape) string {
	if name, ok := key.name(); ok {
		return text.Quote(name)
	}
	return "an index of type " + union{key}.String()
}
