package sweep

import (
	"cmp"
	"log/slog"
	"time"

	"podsweep/internal/archive"
)

// archiveOptions is what a plan allows to be done with the archive.
type archiveOptions struct {
	// dir is empty if there is no archive.
	dir           string
	limits        archive.Limits
	skipLogsAfter time.Duration
	log           *slog.Logger
}

func archiveOptionsOf(plan *Result, opts Options) archiveOptions {
	return archiveOptions{dir: opts.ArchiveDir, skipLogsAfter: opts.ArchiveSkipLogsAfter, limits: archive.Limits{
		MaxAge: opts.ArchiveRetention, MaxSize: opts.ArchiveMaxSize, Covers: plan.scope.wasSwept,
	}}
}

// narrow gives up no entry and no log that either the plan's options or Apply's would keep.
func (a archiveOptions) narrow(opts Options) archiveOptions {
	dir, planned := cmp.Or(opts.ArchiveDir, a.dir), a.limits.Covers
	if dir != a.dir || opts.ArchiveMaxSize != a.limits.MaxSize {
		a.limits.Hold = cmp.Or(a.limits.Hold, "the plan was made with another archive or size")
	}
	a.dir, a.log = dir, opts.log()
	a.limits.MaxAge = longerWait(a.limits.MaxAge, opts.ArchiveRetention)
	a.limits.Covers = func(namespace string) bool {
		return planned(namespace) && opts.names(namespace) && !opts.excludes(namespace)
	}
	a.skipLogsAfter = longerWait(a.skipLogsAfter, opts.ArchiveSkipLogsAfter)
	return a
}

// longerWait takes 0 to mean for ever.
func longerWait(a, b time.Duration) time.Duration {
	if a <= 0 || b <= 0 {
		return 0
	}
	return max(a, b)
}
