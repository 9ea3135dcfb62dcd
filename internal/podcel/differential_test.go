package podcel

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/ext"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

var now = time.Date(2027, 1, 15, 12, 0, 0, 0, time.UTC)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// realPods were served by clusters that ran a kubelet, and Argo Workflows.
func realPods() (pods []*corev1.Pod) {
	if err := json.Unmarshal(must(os.ReadFile("testdata/pods.json")), &pods); err != nil {
		panic(err)
	}
	return pods
}

// fill sets each field with the given chance, and some to empty values.
func fill(r *rand.Rand, v reflect.Value, chance float64) {
	if r.Float64() > chance {
		return
	}
	switch p := v.Addr().Interface().(type) {
	case *metav1.Time:
		p.Time = now.Add(-time.Duration(r.Int63n(1e15))).In(time.FixedZone("", 3600))
	case *resource.Quantity:
		*p = resource.MustParse([]string{"0", "0.5", "64Mi", "1024Mi", "1e3"}[r.Intn(5)])
	case *intstr.IntOrString:
		*p = intstr.Parse([]string{"8080", "http"}[r.Intn(2)])
	case *metav1.FieldsV1:
		*p = *metav1.NewFieldsV1(`{"f:status":{"x":{},"n":1}}`)
	default:
		fillByKind(r, v, chance)
	}
}

func fillByKind(r *rand.Rand, v reflect.Value, chance float64) {
	switch v.Kind() {
	case reflect.String:
		v.SetString([]string{"a", "b", "true", "cpu"}[r.Intn(4)])
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int32, reflect.Int64:
		v.SetInt(r.Int63n(3))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(r, v.Elem(), chance)
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(r, field, chance)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		for range int(chance + 1.5*r.Float64()) {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			fill(r, v.Index(v.Len()-1), chance)
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range r.Intn(3) {
			key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			fill(r, key, 1)
			fill(r, value, chance)
			v.SetMapIndex(key, value)
		}
	default:
		panic(fmt.Sprint("a pod has a ", v.Type(), ", which valueOf and shapeOfGoType must learn"))
	}
}

func samplePods() []*corev1.Pod {
	r, pods := rand.New(rand.NewSource(1)), append(realPods(), &corev1.Pod{})
	for _, chance := range []float64{1, 1, 0.9, 0.9, 0.8, 0.8, 0.7, 0.7, 0.5, 0.5} {
		pod := &corev1.Pod{}
		fillByKind(r, reflect.ValueOf(pod).Elem(), chance)
		pods = append(pods, pod)
	}
	return pods
}

func unstructured(pod *corev1.Pod) map[string]any {
	object := must(runtime.DefaultUnstructuredConverter.ToUnstructured(pod))
	object["apiVersion"], object["kind"] = "v1", "Pod"
	return object
}

// An oracle evaluates with no type check, on pods that were converted whole.
type oracle struct {
	env     *cel.Env
	pods    []*corev1.Pod
	objects []map[string]any
	answers map[string]int
}

func newOracle() *oracle {
	o := &oracle{pods: samplePods(), answers: map[string]int{}, env: must(cel.NewEnv(
		cel.Variable("pod", cel.MapType(cel.StringType, cel.DynType)), cel.Variable("now", cel.TimestampType),
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), ext.Strings()))}
	for _, pod := range o.pods {
		o.objects = append(o.objects, unstructured(pod))
	}
	return o
}

// check requires that the expression loads and agrees on every pod. It tells
// whether any pod gave an answer.
func (o *oracle) check(t *testing.T, source string) (decided bool) {
	t.Helper()
	checked, issues := o.env.Compile(source)
	if issues.Err() != nil {
		t.Errorf("the oracle refuses %s: %v", source, issues.Err())
		return true
	}
	eager := must(o.env.Program(checked, cel.CostLimit(costLimit)))
	lazy, err := Compile(source)
	if err != nil {
		t.Errorf("%s %v", source, err)
		return true
	}
	for i, pod := range o.pods {
		want, got := "undecided", "undecided"
		if result, _, err := eager.Eval(map[string]any{"pod": o.objects[i], "now": now}); err == nil && result.Type() == types.BoolType {
			want, decided = fmt.Sprint(result), true
		}
		holds, err := Eval(lazy, pod, now)
		if err == nil {
			got = fmt.Sprint(holds)
		}
		if o.answers[want]++; got != want {
			t.Errorf("%s on pod %d: got %s (%v), want %s", source, i, got, err, want)
			break
		}
	}
	return decided
}

func TestWrittenExpressionsAgreeWithTheWholePod(t *testing.T) {
	o := newOracle()
	for line := range strings.Lines(string(must(os.ReadFile("testdata/accepted.txt")))) {
		if !o.check(t, line) {
			t.Errorf("no pod decides %s", line)
		}
	}
}

func TestTimeZonesAgreeWithCEL(t *testing.T) {
	for method := range strings.FieldsSeq("FullYear Month DayOfYear DayOfMonth Date DayOfWeek Hours Minutes Seconds Milliseconds") {
		for _, zone := range []string{"Europe/Berlin", "Asia/Kathmandu", "America/Los_Angeles", "UTC"} {
			// CEL looks up a zone that is no literal by itself.
			source := fmt.Sprintf(`[now, timestamp("2026-12-31T23:30:01.5Z"), timestamp("2026-03-29T01:00:00Z")].all(t, t.get%s(%q) == t.get%[1]s(%[2]q + ""))`, method, zone)
			if holds, err := Eval(must(Compile(source)), &corev1.Pod{}, now); !holds {
				t.Errorf("%s does not hold: %v", source, err)
			}
		}
	}
}

// randomPath walks down a pod's JSON, and gives the path in any of CEL's spellings.
func randomPath(r *rand.Rand, object map[string]any) (path, optionalPath string, value any) {
	path, optionalPath, value = "pod", "pod", object
	for depth := 0; depth < 2 || r.Intn(6) > 0; depth++ {
		switch v := value.(type) {
		case map[string]any:
			if len(v) == 0 {
				return path, optionalPath, value
			}
			key := slices.Sorted(maps.Keys(v))[r.Intn(len(v))]
			if r.Intn(4) == 0 || strings.ContainsAny(key, "./-:") || key == "true" || key == "namespace" {
				path, optionalPath = fmt.Sprintf("%s[%q]", path, key), fmt.Sprintf("%s[?%q]", optionalPath, key)
			} else {
				path, optionalPath = path+"."+key, optionalPath+".?"+key
			}
			value = v[key]
		case []any:
			if len(v) == 0 {
				return path, optionalPath, value
			}
			path, optionalPath, value = path+"[0]", optionalPath+"[?0]", v[0]
		default:
			return path, optionalPath, value
		}
	}
	return path, optionalPath, value
}

func TestRandomExpressionsAgreeWithTheWholePod(t *testing.T) {
	o, r := newOracle(), rand.New(rand.NewSource(2))
	for range 1500 {
		path, optionalPath, value := randomPath(r, o.objects[r.Intn(len(o.objects))])
		// @P is the path, @O its optional form, and @V a value that some pod has there.
		forms := []string{"@O.hasValue()", "@P == null", "optional.ofNonZeroValue(@P).hasValue()", "type(@P) == string", "[@P].exists(x, x == @P)"}
		literal := string(must(json.Marshal(value)))
		if len(literal) < 500 {
			forms = append(forms, "@P == @V", "@O.orValue(@V) != @V", "@P in [@V]", "{'k': @P}.k == @V", "(@O.hasValue() ? @P : @V) == @V")
		}
		switch value.(type) {
		case string:
			forms = append(forms, "@P < @V", "@P.contains('a')", "size(@O.orValue('') + 'x') > 2")
		case int64:
			forms = append(forms, "@P > 0.5", "@P == 2.0", "@P + 1 == 2", "string(@P) == '1'")
		case bool:
			forms = append(forms, "@P", "!@O.orValue(false)")
		case []any:
			forms = append(forms, "size(@O.orValue([]) + @P) == 2", "@P.filter(x, true).map(x, x) == @P", "@P.all(x, x in @P)")
		case map[string]any:
			forms = append(forms, "size(@P) > 1", "@O.orValue({}) == {}", "@P.exists(k, @P[k] == null)", "@P.exists(k, k.startsWith('n'))")
		}
		if source := strings.NewReplacer("@P", path, "@O", optionalPath, "@V", literal).Replace(forms[r.Intn(len(forms))]); len(source) < maxLength {
			o.check(t, source)
		}
	}
	for _, answer := range []string{"true", "false", "undecided"} {
		if o.answers[answer] < 1000 {
			t.Errorf("too few answers are %s: %v", answer, o.answers)
		}
	}
}

func plainValue(v ref.Val) any {
	switch v := v.(type) {
	case traits.Mapper:
		all := map[string]any{}
		for keys := v.Iterator(); keys.HasNext() == types.True; {
			key := keys.Next()
			all[key.Value().(string)] = plainValue(v.Get(key))
		}
		return all
	case traits.Lister:
		all := []any{}
		for items := v.Iterator(); items.HasNext() == types.True; {
			all = append(all, plainValue(items.Next()))
		}
		return all
	case types.Null:
		return nil
	}
	return v.Value()
}

func TestEveryFieldReadsAsInTheWholePod(t *testing.T) {
	for i, pod := range samplePods() {
		got := plainValue(&objectValue{reflect.ValueOf(pod).Elem(), podSubject.schema()})
		if want := unstructured(pod); !reflect.DeepEqual(got, want) {
			t.Errorf("pod %d:\n got %.2000s\nwant %.2000s", i, fmt.Sprint(got), fmt.Sprint(want))
		}
	}
}
