package rules

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/text"
)

// checkPodFields refuses a field that no pod has. To CEL the pod is a map, so
// !has(pod.metadata.lables) would compile, and hold for every pod.
func checkPodFields(root ast.Expr) error {
	var c fieldChecker
	c.typeOf(root, celScope{"pod": reflect.TypeFor[corev1.Pod]()})
	return c.err
}

type fieldChecker struct{ err error }

type celScope map[string]reflect.Type

// typeOf checks an expression, and returns its Go type if it is a part of the
// pod, and otherwise nil.
func (c *fieldChecker) typeOf(e ast.Expr, scope celScope) reflect.Type {
	switch e.Kind() {
	case ast.IdentKind:
		return scope[e.AsIdent()]
	case ast.SelectKind:
		return c.member(c.typeOf(e.AsSelect().Operand(), scope), e.AsSelect().FieldName())
	case ast.CallKind:
		return c.typeOfCall(e.AsCall(), scope)
	case ast.ListKind:
		for _, item := range e.AsList().Elements() {
			c.typeOf(item, scope)
		}
	case ast.ComprehensionKind:
		loop := e.AsComprehension()
		inner := maps.Clone(scope)
		inner[loop.IterVar()] = nil
		if over := c.typeOf(loop.IterRange(), scope); over != nil && over.Kind() == reflect.Slice {
			inner[loop.IterVar()] = over.Elem()
		}
		c.typeOf(loop.LoopStep(), inner)
	default:
	}
	return nil
}

func (c *fieldChecker) typeOfCall(call ast.CallExpr, scope celScope) reflect.Type {
	operands := call.Args()
	if call.IsMemberFunction() {
		operands = append([]ast.Expr{call.Target()}, operands...)
	}
	var first reflect.Type
	for i, operand := range operands {
		if t := c.typeOf(operand, scope); i == 0 {
			first = t
		}
	}
	switch call.FunctionName() {
	case "orValue", "value", operators.Add:
		return first
	case operators.OptSelect, operators.Index, operators.OptIndex:
		if name, ok := operands[1].AsLiteral().(types.String); ok {
			return c.member(first, string(name))
		}
		if first != nil && first.Kind() == reflect.Slice {
			return first.Elem()
		}
	}
	return nil
}

func (c *fieldChecker) member(of reflect.Type, name string) reflect.Type {
	// A type that writes its own JSON, such as a time, has other fields there.
	if of == nil || of.Kind() != reflect.Struct || reflect.PointerTo(of).Implements(reflect.TypeFor[json.Marshaler]()) {
		return nil
	}
	fields := jsonFields(of)
	if fields[name] == nil && c.err == nil {
		fix := cmp.Or(text.Closest(name, slices.Sorted(maps.Keys(fields))), `a field that "kubectl explain pod" lists`)
		c.err = fmt.Errorf("reads %s, which is no field of a %s; write %s", text.Quote(name), of.Name(), fix)
	}
	return fields[name]
}

func jsonFields(of reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for f := range of.Fields() {
		t := f.Type
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" {
			fields[name] = t
		} else if f.Anonymous {
			maps.Copy(fields, jsonFields(t))
		}
	}
	return fields
}
