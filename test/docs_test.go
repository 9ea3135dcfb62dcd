package test

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func page(name string) string { return string(must(os.ReadFile("../docs/" + name))) }

var (
	documentedSetting = regexp.MustCompile("(?m)^\\| `(PODSWEEP_\\w+)` \\| `(--[a-z-]+)`(?:, `(-\\w)`)? \\| `?([^`| ]*)`? ?\\|")
	wrappedInHelp     = regexp.MustCompile(`\n {7,}`)
	flagInHelp        = regexp.MustCompile(`(?m)^ {1,6}(?:(-\w), )?(--[a-z-]+) .*?(?:\(default (\S+)\))?$`)
)

func TestTheSettingsPageHoldsToTheBinary(t *testing.T) {
	w := newWorld(t)
	inHelp, documented := map[string]string{}, map[string]string{}
	_, flags, _ := strings.Cut(w.podsweep(0, "run", "--help").stdout.String(), "Flags of run:")
	for _, flag := range flagInHelp.FindAllStringSubmatch(wrappedInHelp.ReplaceAllString(flags, " "), -1) {
		inHelp[flag[2]] = flag[1] + " " + strings.TrimPrefix(flag[3], "/etc/podsweep/rules.yaml")
	}
	for _, row := range documentedSetting.FindAllStringSubmatch(page("commands.md"), -1) {
		variable, flag := row[1], row[2]
		// The help leaves out a switch's default.
		documented[flag] = row[3] + " " + strings.TrimPrefix(row[4], "false")
		// The variable is known, and read: a control character is wrong for all but a path.
		w.env = []string{variable + "=\x01"}
		if flag != "--rules" && flag != "--archive-dir" {
			w.podsweep(2, "check").says(variable + ": ")
		}
	}
	for _, withoutVariable := range []string{"--kubeconfig", "--context", "--as", "--as-group", "--selector", "--rule", "--confirm", "--help"} {
		delete(inHelp, withoutVariable)
	}
	if diff := cmp.Diff(inHelp, documented); diff != "" {
		t.Errorf("-help +docs:\n%s", diff)
	}
}

func TestTheDocsNameEveryFlagAndMetric(t *testing.T) {
	w := newWorld(t)
	for _, command := range []string{"survey", "run", "plan", "explain", "history", "logs", "check", "rbac"} {
		help := w.podsweep(0, command, "--help").stdout.String()
		for _, flag := range flagInHelp.FindAllStringSubmatch(help, -1) {
			if flag[2] != "--help" && !strings.Contains(page("commands.md"), "`"+flag[2]) {
				t.Errorf("docs/commands.md lacks %s", flag[2])
			}
		}
	}
	other := w.newNamespace("other", nil)
	w.allow("list jobs.batch")
	w.allowIn(other, "list pods", "list jobs.batch")
	w.rules("rules: [{name: pods, olderThan: 1h}, {name: runs, kind: Job, olderThan: 1h}]")
	w.seed(leaks(1)...)
	w.sweep(0, "--pushgateway-url", gateway.URL, "--pushgateway-job", w.namespace, "-n", w.namespace+","+other, "--dry-run", "--archive-dir", "archive")
	pushed := map[string]bool{}
	for name := range w.pushed(map[string]string{"job": w.namespace}) {
		pushed[strings.Fields(name)[0]] = true
	}
	// podsweep_docs is a label of Prometheus's.
	documented := regexp.MustCompile(`podsweep_\w+`).FindAllString(strings.ReplaceAll(page("monitor.md"), "podsweep_docs", ""), -1)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(pushed)), slices.Compact(slices.Sorted(slices.Values(documented)))); diff != "" {
		t.Errorf("-pushed +docs:\n%s", diff)
	}
}
