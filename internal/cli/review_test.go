package cli

import (
	"os"
	"strings"
	"testing"

	"podsweep/internal/terminal"
)

func TestExitStatusesOfAReview(t *testing.T) {
	isolate(t)
	for name, content := range map[string]string{
		"none.yaml":    "rules: [{name: none, phase: Succeeded, olderThan: 1d}]",
		"warning.yaml": "rules: [{name: odd, ownerKind: Deployment, olderThan: 1d}]",
	} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const plan = "plan --from - "
	for line, want := range map[string]struct {
		status int
		says   string
	}{
		"check -f warning.yaml":                            {0, "valid"},
		"check -f warning.yaml --strict":                   {1, "--strict allows no warning, and found 1"},
		"check -f warning.yaml --strict -o json":           {1, `"success": false`},
		"check -f warning.yaml --strict --log-level error": {1, "belong to a ReplicaSet"},
		"check -f rules.yaml --strict":                     {0, "valid"},
		"check -f absent.yaml --strict":                    {2, "cannot be read"},
		"run -f rules.yaml --strict":                       {2, "unknown flag"},

		plan + "-f rules.yaml --strict":                                      {0, "1 would-delete"},
		plan + "-f warning.yaml --strict -o json":                            {1, `"success": false`},
		plan + "-f rules.yaml --exit-code":                                   {2, "add --against"},
		plan + "-f rules.yaml --against none.yaml":                           {0, "differs for 1 pod"},
		plan + "-f rules.yaml --against none.yaml --exit-code":               {3, "differs for 1 pod"},
		plan + "-f none.yaml --against rules.yaml --exit-code -o json":       {3, `"success": true`},
		plan + "-f rules.yaml --against rules.yaml --exit-code":              {0, "no verdict differs"},
		plan + "-f rules.yaml --against absent.yaml --exit-code":             {2, "cannot be read"},
		plan + "-f warning.yaml --against rules.yaml --exit-code --strict":   {1, "differs for 1 pod"},
		plan + "-f rules.yaml --against warning.yaml --exit-code --strict":   {3, "differs for 1 pod"},
		plan + "-f warning.yaml --against none.yaml -o markdown --exit-code": {0, "ReplicaSet"},
	} {
		status, stdout, stderr := execute(t.Context(), line, strings.NewReader(failedPod), terminal.Screen{})
		if status != want.status || !strings.Contains(stdout+stderr, want.says) {
			t.Errorf("%s: status %d, want %v:\n%s%s", line, status, want, stdout, stderr)
		}
	}
}

func TestRBACWarnsUntilAKindIsCovered(t *testing.T) {
	isolate(t)
	for _, c := range []struct {
		kinds, flags string
		uncovered    int
	}{
		{"Simulation.acme.example.com", "", 1},
		{"Simulation.acme.example.com", "--owner-resource simulation.acme.example.com", 1},
		{"Simulation.acme.example.com", "--owner-resource simulations.other.example.com", 1},
		{"Simulation.acme.example.com", "--cluster-owner-resource fleets.acme.example.com", 1},
		{"Simulation.acme.example.com", "--owner-resource simulations.acme.example.com", 0},
		{"Simulation", "--cluster-owner-resource simulations.acme.example.com", 0},
		{"Query.a.example, Batch.a.example, Relay.a.example", "--owner-resource queries.a.example", 2},
		{"Query.a.example, Batch.a.example, Relay.a.example", "--owner-resource queries.a.example,batches.a.example,relays.a.example", 0},
	} {
		file := "rules: [{name: orphans, owner: gone, olderThan: 1d, ownerKind: [" + c.kinds + "]}]"
		status, _, stderr := execute(t.Context(), "rbac -f - "+c.flags, strings.NewReader(file), terminal.Screen{})
		if status != 0 || strings.Count(stderr, "these roles do not cover") != c.uncovered {
			t.Errorf("%v: status %d:\n%s", c, status, stderr)
		}
	}
}
