package release

import (
	"maps"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"
)

const chart = "../../manifests/chart/"

type values = map[string]any

func parseValues(t *testing.T, file []byte) (v values) {
	t.Helper()
	if err := yaml.Unmarshal(file, &v); err != nil {
		t.Fatal(err)
	}
	return v
}

// merged lays the user's values over the defaults, as Helm does.
func merged(defaults, user values) values {
	all := values{}
	maps.Copy(all, defaults)
	for key, value := range user {
		if inner, ok := value.(values); ok {
			under, _ := defaults[key].(values)
			value = merged(under, inner)
		}
		all[key] = value
	}
	return all
}

func TestChartDefaults(t *testing.T) {
	t.Parallel()
	var compare func(path string, released, today any)
	compare = func(path string, released, today any) {
		inner, _ := released.(values)
		innerToday, _ := today.(values)
		for key := range inner {
			compare(path+"."+key, inner[key], innerToday[key])
		}
		if len(inner) == 0 && !reflect.DeepEqual(released, today) {
			t.Errorf("%s defaults to %#v in the release, and to %#v here", path, released, today)
		}
	}
	compare(".Values", parseValues(t, testdata("chart-defaults.yaml")), parseValues(t, must(os.ReadFile(chart+"values.yaml"))))
}

func TestChartAcceptsReleasedValues(t *testing.T) {
	t.Parallel()
	schema := must(jsonschema.NewCompiler().Compile(chart + "values.schema.json"))
	defaults := parseValues(t, must(os.ReadFile(chart+"values.yaml")))
	for _, file := range append(strings.Split(string(testdata("chart-values.yaml")), "\n---\n"), string(testdata("chart-defaults.yaml"))) {
		if err := schema.Validate(merged(defaults, parseValues(t, []byte(file)))); err != nil {
			t.Errorf("the chart refuses values that the release accepts: %v", err)
		}
	}
}
