package dump

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestItemsHaveTheKindOfTheirList(t *testing.T) {
	// The larger count takes several batches of YAML.
	for _, count := range []int{1, 60} {
		var items []string
		for i := range count {
			items = append(items, fmt.Sprintf(`{"metadata": {"name": "job-%d", "annotations": {"a": %q}}}`, i, strings.Repeat("x", 10_000)))
		}
		all := `"items": [` + strings.Join(items, ",") + "]"
		const kind, pods = `"kind": "JobList", "apiVersion": "batch/v1"`, `{"items": [{"metadata": {"name": "b"}}]}`
		sorted, err := yaml.JSONToYAML([]byte("{" + kind + "," + all + "}"))
		if err != nil {
			t.Fatal(err)
		}
		for name, content := range map[string]string{
			"JSON, kind first": "{" + kind + "," + all + "}" + pods,
			"JSON, kind last":  pods + "{" + all + "," + kind + "}",
			"YAML, kind first": "kind: JobList\n" + strings.Replace(string(sorted), "kind: JobList\n", "", 1) + "---\n" + pods,
			"YAML, kind last":  string(sorted) + "---\n" + pods,
		} {
			reader, kinds := readerOf(strings.NewReader(content)), map[string]int{}
			reader.OnObject = func(o Object) { kinds[o.APIVersion+" "+o.Kind+o.Problem]++ }
			reader.OnWarning = func(warning string) { t.Errorf("%s: %s", name, warning) }
			for pod, err := range reader.Pods() {
				if err != nil || pod.Name != "b" {
					t.Fatalf("%s: got another pod, or %v", name, err)
				}
			}
			if kinds["batch/v1 Job"] != count || kinds["v1 Pod"] != 1 {
				t.Errorf("%s: got %v", name, kinds)
			}
		}
	}
}

func TestAListThatIsNotWholeGetsAWarning(t *testing.T) {
	var items []string
	for i := range 60 {
		items = append(items, fmt.Sprintf("kind: Pod\nmetadata:\n  name: pod-%d\n  annotations:\n    a: %s", i, strings.Repeat("x", 10_000)))
	}
	short, long := yamlList("", yamlA, yamlB), yamlList("", items...)
	const page = `{"kind": "PodList", "metadata": {%s}, "items": [{"metadata": {"name": "b"}}]}`
	for name, c := range map[string]struct{ content, want string }{
		"whole":            {short + "metadata: {continue: ''}", ""},
		"whole and long":   {long, ""},
		"written by hand":  {"items:\n- metadata: {name: b}\n", ""},
		"kind first":       {"apiVersion: v1\nkind: List\nitems:\n- metadata: {name: b}\n", ""},
		"last page":        {fmt.Sprintf(page, `"remainingItemCount": 0`), ""},
		"cut":              {strings.TrimSuffix(short, "kind: List\n"), cutShortWarning},
		"cut and long":     {long[:len(long)-5000], cutShortWarning},
		"cut and followed": {long[:len(long)-5000] + "\n---\n" + short, cutShortWarning},
		"YAML page":        {long + "metadata:\n  continue: abc\n", pagedWarning},
		"JSON page":        {fmt.Sprintf(page, `"continue": "abc"`), pagedWarning},
		"only a count":     {fmt.Sprintf(page, `"remainingItemCount": 3`), pagedWarning},
	} {
		var warnings []string
		reader := readerOf(strings.NewReader(c.content))
		reader.OnWarning = func(warning string) { warnings = append(warnings, warning) }
		for _, err := range reader.Pods() {
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		if got := strings.Join(warnings, "\n"); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
