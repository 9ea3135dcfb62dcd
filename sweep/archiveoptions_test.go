package sweep

import (
	"testing"
	"time"
)

func TestApplyCannotGiveUpMoreOfTheArchiveThanThePlan(t *testing.T) {
	const week = 7 * 24 * time.Hour
	planned := Options{AllNamespaces: true, ExcludeNamespaces: []string{"kube-*"}, ArchiveDir: "a", ArchiveRetention: week, ArchiveMaxSize: 100, ArchiveSkipLogsAfter: week}
	for name, test := range map[string]struct {
		change func(*Options)
		holds  func(archiveOptions) bool
	}{
		"the same": {func(*Options) {}, func(a archiveOptions) bool {
			return a.limits.MaxAge == week && a.limits.MaxSize == 100 && a.limits.Hold == "" && a.skipLogsAfter == week && a.limits.Covers("ci")
		}},
		"shorter": {func(o *Options) { o.ArchiveRetention, o.ArchiveSkipLogsAfter = time.Hour, time.Hour },
			func(a archiveOptions) bool { return a.limits.MaxAge == week && a.skipLogsAfter == week }},
		"off": {func(o *Options) { o.ArchiveRetention, o.ArchiveSkipLogsAfter = 0, 0 },
			func(a archiveOptions) bool { return a.limits.MaxAge == 0 && a.skipLogsAfter == 0 }},
		"smaller":          {func(o *Options) { o.ArchiveMaxSize = 1 }, func(a archiveOptions) bool { return a.limits.MaxSize == 100 && a.limits.Hold != "" }},
		"elsewhere":        {func(o *Options) { o.ArchiveDir = "b" }, func(a archiveOptions) bool { return a.limits.Hold != "" }},
		"more namespaces":  {func(o *Options) { o.ExcludeNamespaces = nil }, func(a archiveOptions) bool { return !a.limits.Covers("kube-system") }},
		"fewer namespaces": {func(o *Options) { o.ExcludeNamespaces = []string{"ci"} }, func(a archiveOptions) bool { return !a.limits.Covers("ci") }},
		"one namespace":    {func(o *Options) { o.Namespaces = []string{"awx"} }, func(a archiveOptions) bool { return !a.limits.Covers("ci") }},
	} {
		cluster, applied := withLeaks(0), planned
		test.change(&applied)
		if Apply(t.Context(), cluster.plan(t, planned), applied); len(cluster.archives) != 1 || !test.holds(cluster.archives[0]) {
			t.Errorf("%s: %+v", name, cluster.archives)
		}
	}
}
