package report

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"podsweep/internal/terminal"
	"podsweep/internal/text"
	"podsweep/sweep"
)

const (
	// A terminal gets every row up to fewRows, and beyond that the oldest few
	// of each group.
	fewRows      = 40
	rowsPerGroup = 5

	// unmatched stands in the table for the outcome kept of a pod with no rule.
	unmatched = "unmatched"
)

// WriteTable groups the pods and Jobs for a terminal. Anywhere else it writes one whole
// line for each, for tools such as grep.
func (r Report) WriteTable(w io.Writer, screen terminal.Screen) error {
	p := newPrinter(w, screen)
	if screen.IsTerminal() {
		r.writeGroups(p)
	} else if all := r.All(); len(all) > 0 {
		p.columns(wholeRows(all))
		p.line("")
	}
	r.writeSummary(p)
	return p.out.Flush()
}

func wholeRows(records []*sweep.Pod) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		more := yield([]string{"NAMESPACE", "NAME", "OUTCOME", "RULE", "REASON"})
		for i := 0; more && i < len(records); i++ {
			pod := records[i]
			more = yield([]string{safe(pod.Namespace), nameOf(pod, false), outcomeOf(pod), ruleOf(pod), safe(pod.Reason())})
		}
	}
}

func outcomeOf(pod *sweep.Pod) string {
	if pod.Was != nil {
		return comparedOutcome(pod.Was) + " -> " + comparedOutcome(pod)
	}
	return string(pod.Outcome)
}

// comparedOutcome tells a pod that no rule matches from one that is protected.
func comparedOutcome(pod *sweep.Pod) string {
	if pod.Rule == "" {
		return unmatched
	}
	return string(pod.Outcome)
}

func ruleOf(pod *sweep.Pod) string {
	if pod.Was != nil && pod.Was.Rule != pod.Rule {
		return cmp.Or(pod.Was.Rule, "(none)") + " -> " + cmp.Or(pod.Rule, "(none)")
	}
	return pod.Rule
}

type group struct {
	order               int
	outcome, rule, noun string
}

func (r Report) writeGroups(p printer) {
	outcomes := sweep.Outcomes()
	groups := map[group][]*sweep.Pod{}
	manyNamespaces := false
	records := slices.DeleteFunc(slices.Concat(r.Jobs, r.Pods), standsInJobRow)
	for _, pod := range records {
		key := group{slices.Index(outcomes, pod.Outcome), outcomeOf(pod), ruleOf(pod), "pod"}
		if pod.IsJob() {
			key.noun = jobKind
		}
		groups[key] = append(groups[key], pod)
		manyNamespaces = manyNamespaces || pod.Namespace != records[0].Namespace
	}
	for _, key := range slices.SortedFunc(maps.Keys(groups), func(a, b group) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.outcome, b.outcome), cmp.Compare(a.rule, b.rule), cmp.Compare(a.noun, b.noun))
	}) {
		pods := groups[key]
		heading := fmt.Sprintf("%s: %s, rule %s", key.outcome, text.Count(len(pods), key.noun), key.rule)
		if !manyNamespaces {
			heading += ", in " + safe(pods[0].Namespace)
		}
		p.paragraph(colourOf(outcomes[key.order]), heading)
		shown := pods
		if len(records) > fewRows && len(pods) > rowsPerGroup+1 {
			shown = pods[:rowsPerGroup]
		}
		p.columns(func(yield func([]string) bool) {
			for _, pod := range shown {
				row := []string{"", shorten(nameOf(pod, manyNamespaces), p.Width/2)}
				if pod.IsJob() {
					row = append(row, text.Count(pod.PodCount(), "pod"))
				}
				if !yield(append(row, safe(pod.Reason()))) {
					return
				}
			}
		})
		if hidden := len(pods) - len(shown); hidden > 0 {
			p.indented(gap, len(gap), fmt.Sprintf("and %d more; to see them all, use -o json or a pipe", hidden))
		}
		p.line("")
	}
}

func (r Report) writeRules(p printer) {
	rows := [][]string{{"JOBS", "PODS", "RULE"}}
	jobs, pods := r.countByRule(r.Jobs), r.countByRule(r.Pods)
	for _, rule := range r.Rules {
		if jobs[rule]+pods[rule] > 0 {
			rows = append(rows, []string{strconv.Itoa(jobs[rule]), strconv.Itoa(pods[rule]), rule})
		}
	}
	if unused := r.unusedRules(); len(unused) > 0 && p.IsTerminal() {
		rows = append(rows, []string{"0", "0", strings.Join(unused, ", ")})
	}
	if !r.showsJobs() {
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	if len(rows) > 1 {
		p.columns(slices.Values(rows))
		p.line("")
	}
}

func (r Report) writeSummary(p printer) {
	summary := r.summary()
	// A comparison holds only the pods that differ, so counts by rule would mislead.
	if !r.Compared {
		r.writeRules(p)
	}
	r.writeProtected(p)
	r.writeNamespaces(p)
	writeNamespacesLeftOut(p, summary.NamespacesLeftOut)
	for _, permission := range describePermissions(r.Missing) {
		p.paragraph(terminal.Yellow, "Missing permission: "+permission)
	}
	p.advice(r.Advice)
	p.failure(summary.Failure)
	p.cluster(r.Cluster)
	p.paragraph(terminal.Bold, r.headline(summary))
}

// findings is the headline's sentence for one kind.
func (r Report) findings(noun string, scanned int, records []*sweep.Pod) string {
	shown := map[sweep.Outcome]int{}
	for _, pod := range records {
		if pod.Was != nil && pod.Rule == "" {
			shown[unmatched]++
		} else {
			shown[pod.Outcome]++
		}
	}
	var counts []string
	for _, outcome := range append(sweep.Outcomes(), unmatched) {
		if n := shown[outcome]; n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, outcome))
		}
	}
	found := cmp.Or(strings.Join(counts, ", "), "no match")
	if r.Compared && counts == nil {
		found = "no verdict differs"
	} else if r.Compared {
		found = "the verdict differs for " + text.Count(len(records), noun) + ", now " + found
	}
	return "Scanned " + text.Count(scanned, noun) + ": " + found + "."
}

func (r Report) headline(summary summary) string {
	headline := r.findings("pod", r.Scanned, r.Pods)
	if r.showsJobs() {
		headline = r.findings(jobKind, r.JobsScanned, r.Jobs) + " " + headline
	}
	if r.Mode != "run" {
		headline += " Nothing was removed."
	}
	if !summary.Success {
		headline += " The " + strings.TrimPrefix(r.Mode, "dry-") + " failed."
	}
	return headline
}
