package rules

import (
	"fmt"
	"os"
	"regexp"
	"slices"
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
	if needs.ListJobs {
		permissions = append(permissions, "`list jobs.batch`")
	}
	if needs.DeleteJobs {
		permissions = append(permissions, "`delete jobs.batch`")
	}
	if needs.Evict {
		permissions = append(permissions, "`create pods/eviction`")
	}
	if needs.Nodes {
		permissions = append(permissions, "`get nodes`")
	}
	for _, resource := range needs.Owners {
		permissions = append(permissions, "`get "+resource.String()+"`")
	}
	return strings.Join(permissions, "<br>")
}

func describeEntry(entry OwnerEntry) string {
	described := "`" + entry.Kind + "`: " + entry.NeedsPods
	if entry.EndsWithPod {
		described += ", endsWithPod"
	}
	return described
}

// describeEntries lists the owner entries for the kinds that the rules name.
func describeEntries(set *Set) (described []string) {
	for _, r := range set.rules {
		for _, kind := range r.ownerKinds {
			for _, entry := range BuiltInOwners(kind.String()) {
				described = appendNew(described, describeEntry(entry))
			}
		}
	}
	return described
}

func TestProducersPageFollowsThePresetsAndOwners(t *testing.T) {
	table := "| Preset | Summary | Rules | Also needs | Owner entry and its `needsPods` |\n| --- | --- | --- | --- | --- |\n"
	var shown []string
	for _, preset := range PresetNames() {
		file, _ := Preset(preset)
		set := load(t, string(file))
		if kinds := set.Needs().OtherOwners; len(kinds) > 0 {
			t.Errorf("%s looks up %v, which rbac cannot grant; add an owner entry with a resource", preset, kinds)
		}
		entries := describeEntries(set)
		shown = append(shown, entries...)
		table += fmt.Sprintf("| `%s` | %s | %s | %s | %s |\n",
			preset, summaryOf(file), describeRules(set), describePermissions(set.Needs()), strings.Join(entries, "<br>"))
	}
	for _, entry := range BuiltInOwners("") {
		if !slices.Contains(shown, describeEntry(entry)) {
			table += fmt.Sprintf("| none | %s |  |  | %s |\n", summaryOf(entry.File), describeEntry(entry))
		}
	}
	page, err := os.ReadFile("../docs/producers.md")
	old := regexp.MustCompile(`(?m)^\| Preset \|.*\n(\|.*\n)*`)
	if err != nil || !old.Match(page) {
		t.Fatal("the page has no table of presets: ", err)
	}
	requireFile(t, "../docs/producers.md", old.ReplaceAllLiteral(page, []byte(table)))
}
