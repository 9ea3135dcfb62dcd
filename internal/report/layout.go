package report

import (
	"bufio"
	"io"
	"iter"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/muesli/reflow/wordwrap"
	"github.com/muesli/reflow/wrap"

	"podsweep/internal/terminal"
	"podsweep/sweep"
)

const gap = "  "

// A sheet writes lines that fit a screen. Off a terminal nothing is cut or wrapped.
type sheet struct {
	terminal.Screen
	out *bufio.Writer
}

func newSheet(w io.Writer, screen terminal.Screen) sheet {
	return sheet{screen, bufio.NewWriter(w)}
}

// line leaves errors to the flush at the end.
func (s sheet) line(text string) {
	_, _ = s.out.WriteString(strings.TrimRight(text, " "))
	_ = s.out.WriteByte('\n')
}

// hanging writes lead, which takes indent columns, and then text, wrapped so
// that it stays clear of them.
func (s sheet) hanging(lead string, indent int, text string) {
	for _, part := range s.wrap(text, indent) {
		s.line(lead + part)
		lead = strings.Repeat(" ", indent)
	}
}

func (s sheet) paragraph(colour terminal.Colour, text string) {
	for _, part := range s.wrap(text, 0) {
		s.line(s.Paint(colour, part))
	}
}

// wrap breaks lines at spaces, and then cuts the words that are still too long.
func (s sheet) wrap(text string, indent int) []string {
	room := max(s.Width-indent, 8)
	if !s.IsTerminal() || width(text) <= room {
		return []string{text}
	}
	words := wordwrap.NewWriter(room)
	// The default also breaks at hyphens, which would split names, flags and dates.
	words.Breakpoints = nil
	// It writes to memory, and cannot fail.
	_, _ = words.Write([]byte(text))
	_ = words.Close()
	return strings.Split(wrap.String(words.String(), room), "\n")
}

// columns lines rows up, and wraps the last cell. It goes through the rows
// twice instead of holding them.
func (s sheet) columns(rows iter.Seq[[]string]) {
	var widths []int
	for row := range rows {
		if widths == nil {
			widths = make([]int, len(row)-1)
		}
		for i := range widths {
			widths[i] = max(widths[i], width(row[i]))
		}
	}
	for row := range rows {
		lead := ""
		for i, cell := range row[:len(widths)] {
			lead += pad(cell, widths[i]) + gap
		}
		s.hanging(lead, width(lead), row[len(widths)])
	}
}

func width(text string) int { return runewidth.StringWidth(text) }

func pad(text string, to int) string { return runewidth.FillRight(text, to) }

// shorten cuts the middle, because generated names differ at their end.
func shorten(name string, to int) string {
	if width(name) <= to {
		return name
	}
	tail := to / 2
	return runewidth.Truncate(name, to-tail, "…") + runewidth.TruncateLeft(name, width(name)-tail, "")
}

func colourOf(outcome sweep.Outcome) terminal.Colour {
	switch outcome {
	case sweep.Failed:
		return terminal.Red
	case sweep.WouldDelete, sweep.Blocked, sweep.Deferred:
		return terminal.Yellow
	case sweep.Deleted:
		return terminal.Green
	default:
		return terminal.Cyan
	}
}

// WriteColumns writes a small table whose last column wraps on a terminal.
func WriteColumns(w io.Writer, screen terminal.Screen, rows iter.Seq[[]string]) error {
	s := newSheet(w, screen)
	s.columns(rows)
	return s.out.Flush()
}
