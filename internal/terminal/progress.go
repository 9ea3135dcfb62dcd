package terminal

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/mattn/go-runewidth"
)

const (
	eraseLine   = "\r\x1b[K"
	redrawEvery = 100 * time.Millisecond
)

// Progress keeps one line of status below whatever is written through it. If
// out is not a terminal, it only passes the writes on.
type Progress struct {
	out    io.Writer
	screen Screen

	mu      sync.Mutex
	status  string
	drawn   time.Time
	started time.Time
}

// NewProgress returns a Progress that draws on out.
func NewProgress(out io.Writer, screen Screen) *Progress {
	return &Progress{out: out, screen: screen}
}

// Write takes whole lines.
func (p *Progress) Write(lines []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.status == "" {
		return p.out.Write(lines)
	}
	_, err := fmt.Fprintf(p.out, "%s%s%s", eraseLine, lines, p.status)
	return len(lines), err
}

// Start begins a step, and the clock for its estimate of the time left.
func (p *Progress) Start(status string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.started, p.drawn = time.Now(), time.Time{}
	p.draw(status)
}

// Update shows how far the step has come. A total of 0 means unknown.
func (p *Progress) Update(verb, things string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.screen.Redraws || time.Since(p.drawn) < redrawEvery {
		return
	}
	p.drawn = time.Now()
	elapsed := time.Since(p.started)
	if total == 0 {
		p.draw(fmt.Sprintf("%s: %d %s in %s", verb, done, things, elapsed.Round(time.Second)))
		return
	}
	left := elapsed / time.Duration(max(done, 1)) * time.Duration(total-done)
	p.draw(fmt.Sprintf("%s: %d of %d %s, about %s left", verb, done, total, things, left.Round(time.Second)))
}

// Clear takes the status off the screen.
func (p *Progress) Clear() { p.Start("") }

func (p *Progress) draw(status string) {
	if !p.screen.Redraws || status == p.status {
		return
	}
	// A line that wraps can no longer be erased.
	p.status = runewidth.Truncate(status, p.screen.Width-1, "")
	_, _ = io.WriteString(p.out, eraseLine+p.status)
}
