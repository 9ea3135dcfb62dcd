package podcel

import (
	"reflect"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/json"
)

// valueOf gives a part of a pod as JSON has it. Objects in it are read only when asked.
func valueOf(v reflect.Value) ref.Val {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return types.String(v.String())
	case kind == reflect.Bool:
		return types.Bool(v.Bool())
	case v.CanInt():
		return types.Int(v.Int())
	case kind == reflect.Struct:
		return structValue(v)
	case kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map:
		return types.NewErr("cannot read a %s", v.Type())
	case v.IsNil():
		return types.NullValue
	case kind == reflect.Pointer:
		return valueOf(v.Elem())
	case kind == reflect.Map:
		return mapValue(v)
	}
	items := make([]ref.Val, v.Len())
	for i := range items {
		items[i] = valueOf(v.Index(i))
	}
	return types.NewRefValList(types.DefaultTypeAdapter, items)
}

func mapValue(v reflect.Value) ref.Val {
	if plain, ok := reflect.TypeAssert[map[string]string](v); ok {
		return types.NewStringStringMap(types.DefaultTypeAdapter, plain)
	}
	entries := make(map[ref.Val]ref.Val, v.Len())
	for entry := v.MapRange(); entry.Next(); {
		entries[valueOf(entry.Key())] = valueOf(entry.Value())
	}
	return types.NewRefValMap(types.DefaultTypeAdapter, entries)
}

func structValue(v reflect.Value) ref.Val {
	switch v.Type() {
	case timeStruct:
		if t := pointerTo[metav1.Time](v); !t.IsZero() {
			return types.String(t.UTC().Format(time.RFC3339))
		}
		return types.NullValue
	case quantityStruct:
		// String writes to its receiver, and the pod is not ours to change.
		amount := *pointerTo[resource.Quantity](v)
		return types.String(amount.String())
	case intOrStringStruct:
		port := pointerTo[intstr.IntOrString](v)
		if port.Type == intstr.String {
			return types.String(port.StrVal)
		}
		return types.Int(port.IntVal)
	case fieldsV1Struct:
		var tree any
		data, err := pointerTo[metav1.FieldsV1](v).MarshalJSON()
		if err == nil {
			err = json.Unmarshal(data, &tree)
		}
		if err != nil {
			return types.WrapErr(err)
		}
		return types.DefaultTypeAdapter.NativeToValue(tree)
	}
	return &objectValue{v, schemaOf(v.Type())}
}

// An objectValue shows a struct as the CEL map of its JSON fields.
type objectValue struct {
	value  reflect.Value
	schema *schema
}

var _ traits.Mapper = (*objectValue)(nil)

func (o *objectValue) Find(key ref.Val) (ref.Val, bool) {
	name, _ := key.(types.String)
	f := o.schema.fields[string(name)]
	if f == nil {
		return nil, false
	}
	switch v := o.value.FieldByIndex(f.index); {
	case f.fixed != "":
		return types.String(f.fixed), true
	case f.omits(v):
		return nil, false
	default:
		return valueOf(v), true
	}
}

func (o *objectValue) Get(key ref.Val) ref.Val {
	if v, found := o.Find(key); found {
		return v
	}
	return types.NewErr("no such key: %v", key)
}

func (o *objectValue) Contains(key ref.Val) ref.Val {
	_, found := o.Find(key)
	return types.Bool(found)
}

func (o *objectValue) names() []string {
	var names []string
	for name, f := range o.schema.fields {
		if !f.omits(o.value.FieldByIndex(f.index)) {
			names = append(names, name)
		}
	}
	return names
}

// asMap reads every field, for the rare uses of a whole object.
func (o *objectValue) asMap() traits.Mapper {
	entries := map[ref.Val]ref.Val{}
	for _, name := range o.names() {
		entries[types.String(name)] = o.Get(types.String(name))
	}
	return types.NewRefValMap(types.DefaultTypeAdapter, entries)
}

func (o *objectValue) Iterator() traits.Iterator {
	return types.NewStringList(types.DefaultTypeAdapter, o.names()).Iterator()
}

func (o *objectValue) ConvertToNative(t reflect.Type) (any, error) {
	return o.asMap().ConvertToNative(t)
}

func (o *objectValue) Size() ref.Val                    { return types.Int(len(o.names())) }
func (o *objectValue) IsZeroValue() bool                { return len(o.names()) == 0 }
func (o *objectValue) Type() ref.Type                   { return types.MapType }
func (o *objectValue) Equal(other ref.Val) ref.Val      { return o.asMap().Equal(other) }
func (o *objectValue) ConvertToType(t ref.Type) ref.Val { return o.asMap().ConvertToType(t) }
func (o *objectValue) Value() any                       { return o.asMap().Value() }
