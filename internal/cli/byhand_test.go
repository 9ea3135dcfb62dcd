package cli

import (
	"strings"
	"testing"
)

func TestFlagsForUseByHand(t *testing.T) {
	isolate(t)
	const pods = failedPod + "---\nmetadata: {name: etl, namespace: ci, labels: {app: etl}, creationTimestamp: 2019-01-01T00:00:00Z}\nstatus: {phase: Failed}\n"
	const plan, rule = "plan|--from=-|", "--rule=phase: Failed, olderThan: 1d"
	for _, c := range []struct {
		// line has a bar between its arguments.
		line   string
		status int
		says   string
	}{
		{plan + rule, 0, "2     inline-1"},
		{plan + "--rule= {name: mine, olderThan: 1d} ", 0, "2     mine"},
		{plan + rule + "|--rule=action: keep, labels: app", 0, "1 would-delete, 1 kept"},
		{plan + "-f=rules.yaml|--against=rules.yaml|--rule=action: keep, labels: app", 0, "would-delete -> kept"},
		{plan + rule + "|-l=app=etl|--abort-above=1", 0, "Scanned 1 pod: 1 would-delete"},
		{plan + rule + "|-l=app=etl|--rule=action: keep, newest: 1", 0, ": 1 would-delete."},
		{plan + "--rule=action: report, olderThan: 1d|--against=rules.yaml|-l=app", 0, "differs for 1 pod,"},
		{"explain|build|--from=-|-l=app|" + rule, 0, "do not match --selector"},
		{"survey|--from=-|-l=app|-o=json", 0, `"scanned": 1,`},
		{"survey|--from=-|-l=app|--rule=phase: Succeeded, olderThan: 1d", 0, "-l app --rule 'phase: Succeeded, olderThan: 1d'"},
		{"check|" + rule, 0, "valid: 1 rule"},
		{"rbac|" + rule, 0, "kind: Role"},

		{"check|--rule=phase: Faild, olderThan: 1d", 2, "--rule, column 8: "},
		{"check|" + rule + "|--rule={phase: Failed}", 2, "--rule number 2, column 1: a delete rule needs olderThan"},
		{"check|--rule=olderThan:1d", 2, "a space after the colon"},
		{"check|--rule=olderThan: 1d, labels: a=b,c=d", 2, "in quotes"},
		{"check|--rule=olderThan: 1d, labels: ! keep", 2, "YAML tag"},
		{"check|--rule=olderThan: 1d # , labels: a", 2, "invalid YAML"},
		{"check|--rule=olderThan: 1d}, {olderThan: 0s", 2, "invalid YAML"},
		{"check|--rule=olderThan: 1d}\n---\n{olderThan: 0s", 2, "several lines"},
		{"check|--rule=olderThan: 1d, presets: [jobs]", 2, `unknown key "presets"`},
		{"check|--rule={}", 2, "the rule is empty"},
		{"check|-f=rules.yaml|--rule= ", 2, "--rule is empty"},
		{plan + rule + "|--selector=", 2, "--selector is empty"},
		{plan + rule + "|-l=a|-l=a", 2, "given twice"},
		{plan + rule + "|-l=a=b=c", 2, "not a label selector"},
		{plan + rule + "|--as=a", 2, "--as needs a cluster"},
		{"run|--as=", 2, "--as is empty"},
		{"run|--as=a|--as=b", 2, "given twice"},
		{"run|--as=a|--as-group=", 2, "--as-group is empty"},
		{"run|--confirm|--confirm=false", 2, "give it once"},
		{"plan|--confirm", 2, "unknown flag"},
		{"check|-l=a", 2, "unknown shorthand"},
		{"rbac|--as=a", 2, "unknown flag"},
		{"presets|" + rule, 2, "does not take --rule"},
	} {
		var out strings.Builder
		status := Main(t.Context(), strings.Split("podsweep|"+c.line, "|"), Streams{In: strings.NewReader(pods), Out: &out, Err: &out}, "v1")
		if status != c.status || !strings.Contains(out.String(), c.says) || strings.Contains(out.String(), "Cluster:") {
			t.Errorf("%q: got status %d, want %d and %q:\n%s", c.line, status, c.status, c.says, &out)
		}
	}
}
