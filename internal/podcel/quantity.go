package podcel

import (
	"fmt"
	"reflect"
	"regexp"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/api/resource"

	"podsweep/internal/text"
)

var quantityType = types.NewOpaqueType("Quantity")

// quantityFunctions have the names that they have in Kubernetes' CEL library.
func quantityFunctions() []cel.EnvOption {
	one, two, withInt := []*cel.Type{quantityType}, []*cel.Type{quantityType, quantityType}, []*cel.Type{quantityType, cel.IntType}
	unary := func(do func(q resource.Quantity) ref.Val) cel.OverloadOpt {
		return cel.UnaryBinding(func(q ref.Val) ref.Val { return do(amountOf(q)) })
	}
	method := func(name string, result *cel.Type, do func(q resource.Quantity) ref.Val) cel.EnvOption {
		return cel.Function(name, cel.MemberOverload("quantity_"+name, one, result, unary(do)))
	}
	comparison := func(name string, result *cel.Type, from func(order int) ref.Val) cel.EnvOption {
		return cel.Function(name, cel.MemberOverload("quantity_"+name, two, result, cel.BinaryBinding(func(a, b ref.Val) ref.Val {
			return from(new(amountOf(a)).Cmp(amountOf(b)))
		})))
	}
	arithmetic := func(name string, do func(*resource.Quantity, resource.Quantity)) cel.EnvOption {
		binding := cel.BinaryBinding(func(a, b ref.Val) ref.Val {
			result := amountOf(a)
			do(&result, amountOf(b))
			return quantity{result}
		})
		return cel.Function(name, cel.MemberOverload("quantity_"+name, two, quantityType, binding), cel.MemberOverload("quantity_int_"+name, withInt, quantityType, binding))
	}
	fromString := func(name string, result *cel.Type, from func(resource.Quantity, error) ref.Val) cel.EnvOption {
		return cel.Function(name, cel.Overload("string_"+name, []*cel.Type{cel.StringType}, result, cel.UnaryBinding(func(s ref.Val) ref.Val {
			return from(parseQuantity(string(s.(types.String))))
		})))
	}
	sign := unary(func(q resource.Quantity) ref.Val { return types.Int(q.Sign()) })
	return []cel.EnvOption{
		fromString("quantity", quantityType, func(q resource.Quantity, err error) ref.Val {
			if err != nil {
				return types.WrapErr(err)
			}
			return quantity{q}
		}),
		fromString("isQuantity", cel.BoolType, func(_ resource.Quantity, err error) ref.Val { return types.Bool(err == nil) }),
		comparison("isLessThan", cel.BoolType, func(order int) ref.Val { return types.Bool(order < 0) }),
		comparison("isGreaterThan", cel.BoolType, func(order int) ref.Val { return types.Bool(order > 0) }),
		comparison("compareTo", cel.IntType, func(order int) ref.Val { return types.Int(order) }),
		arithmetic("add", (*resource.Quantity).Add),
		arithmetic("sub", (*resource.Quantity).Sub),
		cel.Function("sign", cel.MemberOverload("quantity_sign", one, cel.IntType, sign), cel.Overload("sign_quantity", one, cel.IntType, sign)),
		method("asApproximateFloat", cel.DoubleType, func(q resource.Quantity) ref.Val { return types.Double(q.AsApproximateFloat64()) }),
		method("isInteger", cel.BoolType, func(q resource.Quantity) ref.Val { return types.Bool(q.CmpInt64(q.Value()) == 0) }),
		method("asInteger", cel.IntType, func(q resource.Quantity) ref.Val {
			if q.CmpInt64(q.Value()) != 0 {
				return types.NewErr("%s is no whole number that fits an int; use asApproximateFloat()", q.String())
			}
			return types.Int(q.Value())
		}),
	}
}

var longExponent = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[eE][-+]?\d{3}`) })

func parseQuantity(s string) (resource.Quantity, error) {
	// An annotation such as 1e999999999 would take hours, which the cost limit does not see.
	if len(s) <= 64 && !longExponent().MatchString(s) {
		if q, err := resource.ParseQuantity(s); err == nil {
			return q, nil
		}
	}
	return resource.Quantity{}, fmt.Errorf("%s is no quantity", text.Quote(s))
}

// amountOf takes a quantity or an int. It copies, since even Cmp may write to its receiver.
func amountOf(v ref.Val) resource.Quantity {
	if n, ok := v.(types.Int); ok {
		return *resource.NewQuantity(int64(n), resource.DecimalSI)
	}
	return v.(quantity).amount.DeepCopy()
}

type quantity struct{ amount resource.Quantity }

func (q quantity) Type() ref.Type { return quantityType }
func (q quantity) Value() any     { return q.amount }

func (q quantity) Equal(other ref.Val) ref.Val {
	_, ok := other.(quantity)
	return types.Bool(ok && amountOf(q).Equal(amountOf(other)))
}

func (q quantity) ConvertToType(t ref.Type) ref.Val {
	if t == types.TypeType {
		return quantityType
	}
	return types.NewErr("cannot convert a quantity to %s", t.TypeName())
}

func (q quantity) ConvertToNative(t reflect.Type) (any, error) {
	return nil, fmt.Errorf("cannot convert a quantity to %s", t)
}
