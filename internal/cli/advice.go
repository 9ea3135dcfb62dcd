package cli

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"podsweep/internal/note"
	"podsweep/internal/report"
	"podsweep/internal/text"
)

// maxAdvice bounds the warnings, and the notes, of a run that has one for each pod.
const maxAdvice = 1000

// An adviceList has a command's warnings and notes, each once, whatever the level
// of the log. It knows which of them a person has seen.
type adviceList struct {
	logIsOnScreen bool

	mu sync.Mutex
	// holding has the levels that stay out of the log, because a table is about to show them.
	holding []slog.Level
	items   []*adviceItem
	known   map[string]bool
	counts  map[slog.Level]int
}

type adviceItem struct {
	line   string
	record slog.Record
	log    slog.Handler
	// A held item is not in the log yet, and a seen one is on the screen.
	held, seen bool
}

func newAdviceList(logIsOnScreen bool, holding []slog.Level) *adviceList {
	return &adviceList{logIsOnScreen: logIsOnScreen, holding: holding, known: map[string]bool{}, counts: map[slog.Level]int{}}
}

func (l *adviceList) add(ctx context.Context, item *adviceItem) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.known[item.line] {
		return
	}
	if l.counts[item.record.Level] < maxAdvice {
		l.counts[item.record.Level]++
		l.items, l.known[item.line], item.held = append(l.items, item), true, slices.Contains(l.holding, item.record.Level)
	}
	if !item.held {
		l.write(ctx, item)
	}
}

func (l *adviceList) write(ctx context.Context, item *adviceItem) {
	if item.log.Enabled(ctx, item.record.Level) {
		// As for any other record, there is nowhere to report a log that fails.
		_ = item.log.Handle(ctx, item.record)
		item.seen = l.logIsOnScreen
	}
}

// release ends the holding, and logs what was held.
func (l *adviceList) release(ctx context.Context) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.holding = nil
	for _, item := range l.items {
		if item.held {
			item.held = false
			l.write(ctx, item)
		}
	}
}

// takeUnseen ends the holding, and returns what the caller must put on the screen.
func (l *adviceList) takeUnseen() (advice report.Advice) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.holding = nil
	for _, item := range l.items {
		if !item.seen {
			item.held, item.seen = false, true
			item.addTo(&advice)
		}
	}
	return advice
}

func (l *adviceList) all() (advice report.Advice) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, item := range l.items {
		item.addTo(&advice)
	}
	return advice
}

func (i *adviceItem) addTo(advice *report.Advice) {
	if i.record.Level == note.Level {
		advice.Notes = append(advice.Notes, i.line)
	} else {
		advice.Warnings = append(advice.Warnings, i.line)
	}
}

// An adviceHandler sends warnings and notes to the list, and the rest to the log.
type adviceHandler struct {
	list  *adviceList
	log   slog.Handler
	attrs []slog.Attr
}

func isAdvice(level slog.Level) bool { return level == slog.LevelWarn || level == note.Level }

func (h adviceHandler) Enabled(ctx context.Context, level slog.Level) bool {
	return isAdvice(level) || h.log.Enabled(ctx, level)
}

func (h adviceHandler) WithGroup(name string) slog.Handler {
	return adviceHandler{h.list, h.log.WithGroup(name), h.attrs}
}

func (h adviceHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return adviceHandler{h.list, h.log.WithAttrs(attrs), slices.Concat(h.attrs, attrs)}
}

func (h adviceHandler) Handle(ctx context.Context, record slog.Record) error {
	if !isAdvice(record.Level) {
		return h.log.Handle(ctx, record)
	}
	var facts []string
	for _, attr := range slices.AppendSeq(slices.Clone(h.attrs), record.Attrs) {
		facts = append(facts, attr.Key+": "+attr.Value.String())
	}
	line := record.Message
	if facts != nil {
		line += " (" + strings.Join(facts, ", ") + ")"
	}
	h.list.add(ctx, &adviceItem{line: text.Line(line), record: record.Clone(), log: h.log})
	return nil
}
