package cli

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"podsweep/internal/text"
)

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
