package podcel

import (
	"reflect"
	"slices"
	"strings"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// A shape is what is known of a value at load.
type shape struct {
	// kind is the CEL type, with dyn for whatever the value contains.
	kind *types.Type
	// keys belong to a map, and items to a list, a map or an optional.
	keys, items union
	// object is set for a map that is an object of the pod, and keyOf for the keys of one.
	object, keyOf *schema
	// goType is set for a time or a quantity in the pod, which are strings.
	goType reflect.Type

	// constant, elements and entries are what a literal holds.
	constant ref.Val
	elements []union
	entries  []entry
	// fallback marks a default, such as that of orValue.
	fallback bool
}

type entry struct{ key, value union }

// A union lists the shapes that a value may have. It is empty where there is no
// value, as for the items of [].
type union []*shape

var (
	listKind     = types.NewListType(types.DynType)
	mapKind      = types.NewMapType(types.DynType, types.DynType)
	optionalKind = types.NewOptionalType(types.DynType)

	anything  = plain(types.DynType)
	boolean   = plain(types.BoolType)
	integer   = plain(types.IntType)
	anyString = plain(types.StringType)
)

func plain(kind *types.Type) union { return union{{kind: kind}} }
func listOf(items union) union     { return union{{kind: listKind, items: items}} }
func optionalOf(value union) union { return union{{kind: optionalKind, items: value}} }

func objectOf(s *schema) union {
	return union{{kind: mapKind, object: s, keys: union{{kind: types.StringType, keyOf: s}}, items: anything}}
}

func shapeOfGoType(t reflect.Type) union {
	switch t {
	case timeStruct, quantityStruct:
		return union{{kind: types.StringType, goType: t}}
	case intOrStringStruct:
		return integer.or(anyString)
	case fieldsV1Struct:
		return anything
	}
	switch t.Kind() {
	case reflect.Pointer:
		return shapeOfGoType(t.Elem())
	case reflect.Struct:
		return objectOf(schemaOf(t))
	case reflect.Slice:
		return listOf(shapeOfGoType(t.Elem()))
	case reflect.Map:
		return union{{kind: mapKind, keys: anyString, items: shapeOfGoType(t.Elem())}}
	case reflect.String:
		return anyString
	case reflect.Bool:
		return boolean
	case reflect.Int32, reflect.Int64:
		return integer
	default:
		return anything
	}
}

func shapeOfCELType(t *types.Type) union {
	switch {
	case t.Kind() == types.ListKind:
		return listOf(shapeOfCELType(t.Parameters()[0]))
	case t.Kind() == types.MapKind:
		return union{{kind: mapKind, keys: shapeOfCELType(t.Parameters()[0]), items: shapeOfCELType(t.Parameters()[1])}}
	case t.TypeName() == optionalKind.TypeName():
		return optionalOf(shapeOfCELType(t.Parameters()[0]))
	}
	for _, kind := range scalarKinds {
		if kind.TypeName() == t.TypeName() {
			return plain(kind)
		}
	}
	return anything
}

var scalarKinds = []*types.Type{
	types.BoolType, types.IntType, types.UintType, types.DoubleType, types.StringType, types.BytesType,
	types.NullType, types.TimestampType, types.DurationType, types.TypeType, quantityType,
}

// maxShapes bounds the work on an expression that doubles its shapes again and again.
const maxShapes = 1024

func (u union) or(other union) union {
	u = slices.Clip(u)
	for _, s := range other {
		if !slices.Contains(u, s) {
			u = append(u, s)
		}
	}
	if len(u) > maxShapes {
		return anything
	}
	return u
}

// orElse adds a default.
func (u union) orElse(fallback union) union {
	var marked union
	for _, s := range fallback {
		s := *s
		s.fallback = true
		marked = append(marked, &s)
	}
	return u.or(marked)
}

// withoutFallbacks is what has to fit a use. In limits[?"cpu"].orValue(0) > 1,
// it is no help that the default fits.
func (u union) withoutFallbacks() union {
	if rest := slices.DeleteFunc(slices.Clone(u), func(s *shape) bool { return s.fallback }); len(rest) > 0 {
		return rest
	}
	return u
}

// contents gives what the lists, maps or optionals in u hold.
func (u union) contents() (all union) {
	for _, s := range u {
		if s.kind == types.DynType {
			return anything
		}
		if s.fallback {
			all = all.orElse(s.items)
		} else {
			all = all.or(s.items)
		}
	}
	return all
}

func (u union) has(kind *types.Type) bool {
	return slices.ContainsFunc(u, func(s *shape) bool { return s.kind == kind })
}

// mayBe also holds where nothing is known.
func (u union) mayBe(kind *types.Type) bool {
	return len(u) == 0 || u.has(kind) || u.has(types.DynType)
}

func (u union) isConstant() bool { return len(u) == 1 && u[0].constant != nil }

func (s *shape) isNumber() bool {
	return s.kind == types.IntType || s.kind == types.UintType || s.kind == types.DoubleType
}

// name returns the string, if the shape is that of a string literal.
func (s *shape) name() (string, bool) {
	name, ok := s.constant.(types.String)
	return string(name), ok
}

func (u union) String() string { return u.describe(2) }

func (u union) describe(depth int) string {
	var names []string
	for _, s := range u.withoutFallbacks() {
		name, _, _ := strings.Cut(s.kind.String(), "(")
		name = strings.TrimSuffix(strings.ToLower(strings.TrimPrefix(name, "google.protobuf.")), "_type")
		if s.object != nil {
			name = s.object.name
		} else if depth > 0 && len(s.items) > 0 {
			name += "(" + s.items.describe(depth-1) + ")"
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}
