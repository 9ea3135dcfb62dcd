package yamlnode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"podsweep/internal/text"
)

// maxProblems keeps the report on a file of garbage short.
const maxProblems = 100

// A File collects the problems of one source, so that all are shown at once.
type File struct {
	Name     string
	problems []problem
	warnings []string
	// inline is set for one line of text, to which added characters were prefixed.
	inline bool
	added  int
}

type problem struct {
	Position
	message string
}

// A Position is a line and a column in a file. Both count from 1.
type Position struct {
	File         *File
	Line, Column int
}

func (p Position) String() string {
	if p.File.inline {
		return fmt.Sprintf("%s, column %d", p.File.Name, max(1, p.Column-p.File.added))
	}
	return fmt.Sprintf("%s:%d:%d", p.File.Name, p.Line, p.Column)
}

// Fail records a problem at p.
func (p Position) Fail(message string) {
	found := problem{p, message}
	// An alias repeats the mistakes of its anchor.
	if len(p.File.problems) < maxProblems && !slices.Contains(p.File.problems, found) {
		p.File.problems = append(p.File.problems, found)
	}
}

// Warn records something at p that is allowed, but looks mistaken.
func (p Position) Warn(message string) {
	if line := text.Safe(p.String() + ": " + message); len(p.File.warnings) < maxProblems && !slices.Contains(p.File.warnings, line) {
		p.File.warnings = append(p.File.warnings, line)
	}
}

// Start returns the position for a problem of the file as a whole.
func (f *File) Start() Position { return Position{f, 1, 1} }

// Problems returns how many problems have been recorded.
func (f *File) Problems() int { return len(f.problems) }

// Warnings returns a line for each warning.
func (f *File) Warnings() []string { return f.warnings }

// Err returns an error with a line for each problem, in the file's order, or nil.
func (f *File) Err() error {
	slices.SortStableFunc(f.problems, func(a, b problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	var errs []error
	for _, p := range f.problems {
		errs = append(errs, errors.New(text.Safe(p.String()+": "+p.message)))
	}
	if len(errs) == maxProblems {
		errs = append(errs, fmt.Errorf("%s: stopped after %d errors", text.Safe(f.Name), maxProblems))
	}
	return errors.Join(errs...)
}
