package test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"podsweep/rules"
)

func TestTheGrantsForEndsWithPodFollowTheEntries(t *testing.T) {
	w := siteWorld(t)
	// A Job is read for its gang.
	readOf := map[string]string{"Job.batch": "get jobs.batch"}
	for _, entry := range rules.BuiltInOwners("") {
		var file struct {
			Owners []struct {
				Resource    string
				EndsWithPod bool
			}
		}
		w.check(yaml.Unmarshal(entry.File, &file))
		if _, group, _ := strings.Cut(entry.Kind, "."); file.Owners[0].EndsWithPod {
			readOf[entry.Kind] = "get " + file.Owners[0].Resource + "." + group
		}
	}
	all := withMarkReads(append(slices.Collect(maps.Values(readOf)), "list pods", "delete pods")...)
	chart := func(kinds ...string) []string {
		return w.renderChart("dryRun: false\nrbac: {endsWithPod: [" + strings.Join(kinds, ",") + "]}").grants("Role")
	}
	w.expectStrings("the component", w.renderSite(w.baseWith("permissions/ends-with-pod")).grants("Role"), all...)
	w.expectStrings("cluster-wide", w.renderSite(w.baseWith("cluster-wide", "permissions/ends-with-pod")).grants("ClusterRole"), all...)
	w.expectStrings("the chart with all", chart("all"), all...)
	w.expectStrings("the chart with each kind", chart(slices.Collect(maps.Keys(readOf))...), all...)
	w.expectStrings("the chart with one", chart("TaskRun.tekton.dev"), withMarkReads("delete pods", "get taskruns.tekton.dev", "list pods")...)
}
