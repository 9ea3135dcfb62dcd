package rules

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"podsweep/internal/duration"
)

// summaryOf returns the comment in the first line of a built-in file.
func summaryOf(file []byte) string {
	line, _, _ := strings.Cut(string(file), "\n")
	return strings.TrimPrefix(line, "# ")
}

func describeRules(set *Set) string {
	var described []string
	for _, r := range set.rules {
		_, name, _ := strings.Cut(r.name, "/")
		described = append(described, fmt.Sprintf("`%s`: %s after %s", name, r.action, duration.Format(r.olderThan)))
	}
	return strings.Join(described, "<br>")
}

func describePermissions(needs Needs) string {
	var permissions []string
	if needs.Evict {
		permissions = append(permissions, "`create` on `pods/eviction`")
	}
	return strings.Join(permissions, "<br>")
}

func TestProducersPageFollowsThePresetsAndOwners(t *testing.T) {
	table := "| Preset | Pods | Rules | Also needs |\n| --- | --- | --- | --- |\n"
	for _, preset := range PresetNames() {
		file, _ := Preset(preset)
		set := load(t, string(file))
		table += fmt.Sprintf("| `%s` | %s | %s | %s |\n", preset, summaryOf(file), describeRules(set), describePermissions(set.Needs()))
	}
	page, err := os.ReadFile("../docs/producers.md")
	old := regexp.MustCompile(`(?m)^\| Preset \|.*\n(\|.*\n)*`)
	if err != nil || !old.Match(page) {
		t.Fatal("the page has no table of presets: ", err)
	}
	requireFile(t, "../docs/producers.md", old.ReplaceAllLiteral(page, []byte(table)))
}
