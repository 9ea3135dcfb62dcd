package cli

import (
	"strings"
	"testing"

	"podsweep/internal/terminal"
)

func TestExplainSaysWhatElseANameMayMean(t *testing.T) {
	isolate(t)
	const kind, job = "explain takes a pod or job/NAME", "for a Job, write"
	dump := strings.Replace(failedPod, "namespace: ci", "namespace: deploy", 1)
	for _, c := range []struct {
		name        string
		status      int
		says, never string
	}{
		{"cronjob/report", 1, kind, job},
		{"CronJobs.batch/report", 1, kind, job},
		{"ns/billing", 1, kind, job},
		{"deploy/build", 0, "Pod deploy/build at", kind},
		{"db-migrate", 1, job + " job/db-migrate", kind},
		{"billing/db-migrate", 1, job + " job/billing/db-migrate", kind},
		{"job/db-migrate", 1, "there is no Job", job},
	} {
		status, stdout, stderr := execute(t.Context(), "explain -f rules.yaml --from - "+c.name, strings.NewReader(dump), terminal.Screen{})
		if all := stdout + stderr; status != c.status || !strings.Contains(all, c.says) || strings.Contains(all, c.never) {
			t.Errorf("%s: got status %d and %q; want %d, %q and no %q", c.name, status, all, c.status, c.says, c.never)
		}
	}
}
