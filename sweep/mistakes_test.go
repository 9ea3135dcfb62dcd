package sweep

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"podsweep/internal/testkit/testpod"
)

func TestAMistypedExclusion(t *testing.T) {
	due := func(namespace string) testpod.Pod { return testpod.Succeeded("due", testpod.Day).In(namespace) }
	cluster := withLeaks(0, due("billing"), due("team-a"), due("report"), due("reports"), testpod.Succeeded("young", time.Minute).In("staging"))
	for glob, warns := range map[string]bool{"biling": true, "tema-*": true, "billing": false, "team-b": false, "reports": false, "stagin": false} {
		var log strings.Builder
		cluster.plan(t, Options{AllNamespaces: true, ExcludeNamespaces: []string{glob}, Log: slog.New(slog.NewTextHandler(&log, nil))})
		if strings.Contains(log.String(), "excludes no pod") != warns {
			t.Errorf("%s: a warning is wanted: %t; the log has %q", glob, warns, log.String())
		}
	}
}
