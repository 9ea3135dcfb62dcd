package report

import (
	"log/slog"

	"podsweep/internal/terminal"
	"podsweep/internal/text"
)

// A failure is the commonest cause of the failed pods and Jobs, or else the first error.
type failure struct {
	Cause string `json:"cause"`
	// An error has none of these four, and names its own fix.
	Pods    int    `json:"pods,omitempty"`
	Jobs    int    `json:"jobs,omitempty"`
	Example string `json:"example,omitempty"`
	Fix     string `json:"fix,omitempty"`
}

// failure is nil after a success.
func (r Report) failure() *failure {
	if f := r.CommonestFailure(); f != nil {
		return &failure{Cause: f.Cause, Pods: f.Pods, Jobs: f.Jobs, Example: safe(f.Example), Fix: f.Fix}
	}
	if lines := text.Lines(r.Err); len(lines) > 0 {
		return &failure{Cause: lines[0]}
	}
	return nil
}

func (p printer) failure(f *failure) {
	switch {
	case f == nil:
	case f.Pods+f.Jobs > 0:
		p.paragraph(terminal.Red, "Commonest cause, for "+tally{f.Pods, f.Jobs}.String()+": "+f.Cause+". For example: "+f.Example)
		p.paragraph(terminal.Red, "What to do: "+f.Fix+".")
	case !p.IsTerminal():
		// On a screen the errors follow the table.
		p.line("Cause: " + f.Cause)
	}
}

func (f *failure) logAttrs() []slog.Attr {
	switch {
	case f == nil:
		return nil
	case f.Pods+f.Jobs == 0:
		return []slog.Attr{slog.String("cause", f.Cause)}
	}
	attrs := []slog.Attr{slog.String("cause", f.Cause), slog.Int("causePods", f.Pods)}
	if f.Jobs > 0 {
		attrs = append(attrs, slog.Int("causeJobs", f.Jobs))
	}
	return append(attrs, slog.String("example", f.Example), slog.String("fix", f.Fix))
}
