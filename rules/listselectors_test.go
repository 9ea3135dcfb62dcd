package rules

import (
	"fmt"
	"testing"
)

func TestSelectors(t *testing.T) {
	const finished = "status.phase!=Pending,status.phase!=Running,status.phase!=Unknown"
	for file, want := range map[string][2]string{
		"presets: [awx]":               {finished, "ansible-awx,ansible-awx-job-id"},
		"presets: [spark]":             {finished, "spark-role in (driver,executor)"},
		"presets: [awx, spark]":        {finished, ""},
		"presets: [stuck-terminating]": {"", ""},

		fileOf("name: a, phase: Failed, olderThan: 1h, labels: a=b", "name: k, action: keep, labels: c"): {
			"status.phase!=Pending,status.phase!=Running,status.phase!=Succeeded,status.phase!=Unknown", "a=b",
		},
		fileOf("name: a, phase: Failed, olderThan: 1h, labels: a=b", "name: k, action: keep, newest: 1"): {finished, ""},
	} {
		if fieldSelector, labelSelector := Selectors(load(t, file)); [2]string{fieldSelector, labelSelector} != want {
			t.Errorf("%s: got %q and %q, want %q", file, fieldSelector, labelSelector, want)
		}
	}
}

func TestNeeds(t *testing.T) {
	for rule, want := range map[string]string{
		"action: report, owner: none":   "{false false false false [] []}",
		"olderThan: 1h, phase: Unknown": "{true true false false [] []}",

		"olderThan: 1h, owner: missing": "{true false false false [replicasets.apps statefulsets.apps daemonsets.apps jobs.batch replicationcontrollers] []}",

		"olderThan: 1h, ownerKind: [Job, Widget.example.com], unless: {owner: present}": "{true false false false [jobs.batch] [widget.example.com]}",
		"olderThan: 1h, action: force, phase: Running, node: gone, removeFinalizers: a": "{true false true true [] []}",
	} {
		n := load(t, fileOf(only(rule)...)).Needs()
		var owners []string
		for _, owner := range n.Owners {
			owners = append(owners, owner.String())
		}
		if got := fmt.Sprintf("{%t %t %t %t %v %v}", n.Delete, n.Evict, n.RemoveFinalizers, n.Nodes, owners, n.OtherOwners); got != want {
			t.Errorf("%s: got %s, want %s", rule, got, want)
		}
	}
}
