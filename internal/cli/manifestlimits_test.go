package cli

import (
	"fmt"
	"strings"
	"testing"

	"podsweep/internal/terminal"
)

func TestManifestsAtTheLimits(t *testing.T) {
	isolate(t)
	repeat, long := strings.Repeat, strings.Repeat("x", 10_000)
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(install) }
	numbered := func(format string, count int) (all string) {
		for i := range count {
			all += fmt.Sprintf(format, i, i+1)
		}
		return all
	}
	inLists := func(depth int, item string) string {
		return repeat(`{"kind": "List", "items": [`, depth) + item + repeat("]}", depth) + "\n"
	}
	const tooLarge, permitted = "pass the limit of 64 MiB", "valid, and permitted"
	const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: sweeper}, automountServiceAccountToken: false}"
	for name, c := range map[string]struct{ input, says string }{
		"variables that double": {edit("env: []", "env: [{name: V0, value: x}, "+numbered("{name: V%[2]d, value: $(V%[1]d)$(V%[1]d)}, ", 32)+"]"), tooLarge},
		"arguments that grow":   {edit("env: []", "env: [{name: V, value: "+long+"}]", "[run]", "[run, "+repeat("$(V)", 10_000)+"]"), tooLarge},
		"a ConfigMap as variables, many times": {
			edit("\ndata:", "\ndata:\n  a: "+long, "env: []", "envFrom: ["+numbered("{prefix: P%d_%d, configMapRef: {name: rules}}, ", 7000)+"]"), tooLarge,
		},
		"a ConfigMap mounted many times": {
			edit("\ndata:", "\ndata:\n  a: "+long, "configMap: {name: rules}", "projected: {sources: ["+repeat("{configMap: {name: rules}}, ", 7000)+"]}"), tooLarge,
		},
		"many small containers": {
			numbered(`{"apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": "c%d-%d"}, "spec": {"jobTemplate": {"spec": {"template": {"spec": {"containers": [`+repeat("{},", 20_000)+"{}]}}}}}}", 30), tooLarge,
		},
		"aliases":          {"a: &a " + long + "\nb: [" + repeat("*a,", 5000) + "]", "the aliases expand past the limit of 8 MiB or 250,000 values; give the output of kustomize"},
		"nested Lists":     {inLists(4900, "{}"), "Lists are nested"},
		"one large object": {"a: [" + repeat("x,", 15<<19) + "]", "larger than the limit of 8 MiB"},
		"huge quantity":    {edit("env: []", "resources: {limits: {cpu: '1e-999999999'}}"), "CronJob sweep: a quantity has"},
		"huge setting":     {edit("env: []", "env: [{name: PODSWEEP_ARCHIVE_MAX_SIZE, value: '1e-999999999'}]"), "is not a size"},
		"nothing":          {"", "there is no podsweep CronJob"},

		"unclosed references":  {edit("env: []", "env: [{name: V, value: '"+repeat("$($$", 250_000)+"'}]"), permitted},
		"a repeated key":       {edit("env: []", "env: []\n              env: []"), permitted},
		"Lists with no items":  {"---\n" + inLists(1, `{"kind": "List"}`) + "---\nkind: List\n" + install, permitted},
		"a List in a List":     {"---\n" + inLists(2, account) + install, "gets no token"},
		"items of other kinds": {"kind: A\nitems: {a: [1]}\n---\nkind: B\nitems: [a, 1, null]\n" + install, permitted},
	} {
		_, stdout, stderr := execute(t.Context(), "check --manifests -", strings.NewReader(c.input), terminal.Screen{})
		if !strings.Contains(stdout+stderr, c.says) {
			t.Errorf("%s: want %q:\n%.500s%.500s", name, c.says, stdout, stderr)
		}
	}
}
