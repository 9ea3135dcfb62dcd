package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"podsweep/internal/text"
	"podsweep/sweep"
)

// exitDiffers is for plan --against --exit-code.
const exitDiffers exitStatus = 3

// missingPermissions returns nil if they are not known. They are information,
// so a review that fails gives only a warning.
func (s *session) missingPermissions(ctx context.Context, source sweep.Source, plan *sweep.Result, opts sweep.Options) []sweep.Permission {
	cluster, ok := source.(*sweep.Cluster)
	if !ok || ctx.Err() != nil && plan.Err != nil {
		return nil
	}
	missing, err := cluster.MissingPermissions(ctx, plan, opts)
	if err != nil {
		s.log.Warn("it is not known whether the planned removals are permitted", "problem", err)
	}
	return missing
}

// A strictFlag is --strict.
type strictFlag bool

func (f *strictFlag) addFlag(flags *pflag.FlagSet) {
	flags.BoolVar((*bool)(f), "strict", false, "exit with status 1 for a warning or a missing permission")
}

// objections names the first of each kind, because the log level or the form of
// output may hide it.
func (f strictFlag) objections(warnings []string, missing []sweep.Permission) error {
	var errs []error
	if f && len(warnings) > 0 {
		errs = append(errs, fmt.Errorf("--strict allows no warning, and found %d; the first: %s", len(warnings), warnings[0]))
	}
	if f && len(missing) > 0 {
		errs = append(errs, fmt.Errorf("--strict allows no missing permission, and found %d; the first: %s", len(missing), missing[0]))
	}
	return errors.Join(errs...)
}

// A warningList is a log handler that remembers the warnings, whatever the level of the log.
type warningList struct {
	*warningLines
	attrs []slog.Attr
}

type warningLines struct {
	mu    sync.Mutex
	lines []string
}

// maxWarnings bounds the memory that a run with a warning for each pod could take.
const maxWarnings = 1000

func (warningList) Enabled(_ context.Context, level slog.Level) bool { return level == slog.LevelWarn }
func (w warningList) WithGroup(string) slog.Handler                  { return w }

func (w warningList) WithAttrs(attrs []slog.Attr) slog.Handler {
	return warningList{w.warningLines, slices.Concat(w.attrs, attrs)}
}

func (w warningList) Handle(_ context.Context, record slog.Record) error {
	var facts []string
	for _, attr := range slices.AppendSeq(slices.Clone(w.attrs), record.Attrs) {
		facts = append(facts, attr.Key+": "+attr.Value.String())
	}
	line := record.Message
	if facts != nil {
		line += " (" + strings.Join(facts, ", ") + ")"
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.lines) < maxWarnings {
		w.lines = append(w.lines, text.Line(line))
	}
	return nil
}

func (w *warningLines) all() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.lines)
}
