package report

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"time"

	"podsweep/internal/archive"
	"podsweep/internal/terminal"
)

// An Archived explains a pod or a Job that is gone, by its entry.
type Archived struct {
	Pod archive.Pod
	// Dir is the archive's directory.
	Dir string
	// LogsCommand prints the pod's log.
	LogsCommand string
	// Cluster is nil for a dump.
	Cluster *Cluster
}

// WriteJSON has the fields of a pod in a History.
func (a Archived) WriteJSON(w io.Writer) error {
	return WriteIndented(w, struct {
		Cluster  *Cluster `json:"cluster,omitempty"`
		Archived bool     `json:"archived"`
		archivedJSON
	}{a.Cluster, true, archivedOf(a.Dir, a.Pod)})
}

// WriteTable looks like the end of an Explanation.
func (a Archived) WriteTable(w io.Writer, screen terminal.Screen) error {
	p, form := newPrinter(w, screen), archivedOf(a.Dir, a.Pod)
	where, outcome := "is gone", string(form.Outcome)
	if a.Cluster == nil {
		where = "is not in the dump"
	}
	if form.Outcome == unknownOutcome {
		outcome += "; the entry shows only that a removal was about to be tried"
	} else if !form.OutcomeAt.IsZero() {
		outcome += ", at " + form.OutcomeAt.UTC().Format(time.RFC3339)
	}
	p.cluster(a.Cluster)
	p.paragraph(terminal.Bold, cmp.Or(form.Kind, "Pod")+" "+form.Namespace+"/"+form.Name+" "+where+". It was archived at "+form.when()+".")
	rows := [][]string{{"", "Outcome", outcome}, {"", "Rule", form.Rule}, {"", "Reason", form.Reason}, {"", "UID", form.UID}, {"", "Entry", form.Path}}
	for _, file := range slices.Sorted(maps.Keys(form.MissingLogs)) {
		rows = append(rows, []string{"", "Missing", file + ": " + form.MissingLogs[file]})
	}
	p.columns(slices.Values(rows))
	p.line("")
	p.line("To read its log:")
	// A wrapped command could not be pasted.
	p.line(gap + safe(a.LogsCommand))
	return p.out.Flush()
}
