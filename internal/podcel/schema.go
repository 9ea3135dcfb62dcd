package podcel

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// These structs write their own JSON, and have no fields there.
var (
	timeStruct        = reflect.TypeFor[metav1.Time]()
	quantityStruct    = reflect.TypeFor[resource.Quantity]()
	intOrStringStruct = reflect.TypeFor[intstr.IntOrString]()
	fieldsV1Struct    = reflect.TypeFor[metav1.FieldsV1]()
)

// A schema holds the fields that a struct has in JSON.
type schema struct {
	name   string
	fields map[string]*field
}

type field struct {
	goType              reflect.Type
	index               []int
	omitEmpty, omitZero bool
	// fixed, if set, is the value whatever the struct holds.
	fixed string
}

// schemas holds only the structs that an expression has reached.
var schemas sync.Map

func schemaOf(t reflect.Type) *schema {
	s, found := schemas.Load(t)
	if !found {
		s, _ = schemas.LoadOrStore(t, newSchema(t))
	}
	return s.(*schema)
}

func newSchema(t reflect.Type) *schema {
	s := &schema{name: t.Name(), fields: map[string]*field{}}
	s.addFields(t, nil)
	return s
}

func (s *schema) addFields(t reflect.Type, path []int) {
	for f := range t.Fields() {
		index, tag := slices.Concat(path, f.Index), strings.Split(f.Tag.Get("json"), ",")
		if name, options := tag[0], tag[1:]; name != "" {
			s.fields[name] = &field{goType: f.Type, index: index, omitEmpty: slices.Contains(options, "omitempty"), omitZero: slices.Contains(options, "omitzero")}
		} else if f.Anonymous {
			s.addFields(f.Type, index)
		}
	}
}

// omits tells whether JSON leaves the field out when it holds v.
func (f *field) omits(v reflect.Value) bool {
	switch {
	case f.fixed != "":
		return false
	case v.Kind() == reflect.Struct:
		return f.omitZero && (v.IsZero() || v.Type() == timeStruct && pointerTo[metav1.Time](v).IsZero())
	case f.omitEmpty && (v.Kind() == reflect.Slice || v.Kind() == reflect.Map):
		return v.Len() == 0
	}
	return (f.omitEmpty || f.omitZero) && v.IsZero()
}

// pointerTo spares the copy that Interface makes of a struct.
func pointerTo[T any](v reflect.Value) *T {
	if v.CanAddr() {
		return v.Addr().Interface().(*T)
	}
	return new(v.Interface().(T))
}
