package test

import "testing"

func TestMarkdownOnACluster(t *testing.T) {
	w := newWorld(t)
	w.seed(leaks(2)...)
	w.env = []string{"PODSWEEP_OUTPUT=markdown"}
	w.podsweep(0, "plan").says("## podsweep: 2 pods would be removed\n", "`context proxy, server "+w.proxy.URL+"`")
	w.podsweep(1, "plan", "--events", "--strict").says("the plan failed", "- `create on events in "+w.namespace+"`")
	w.podsweep(0, "survey").says("## podsweep: 2 dead pods")

	// The namespace that could be listed has no difference, and the other is not known.
	both := w.namespace + ",default"
	w.podsweep(1, "plan", "--against", "rules.yaml", "-n", both).says("the comparison failed", "| `default` |").neverSays("no verdict differs")
	w.podsweep(1, "survey", "-n", both).says("the survey failed", "| `default` |")

	w.podsweep(2, "run").says("only plan and survey")
	w.expectRemovals(0)
}
