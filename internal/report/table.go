package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"podsweep/internal/terminal"
	"podsweep/internal/text"
	"podsweep/sweep"
)

const (
	// A terminal gets every pod up to fewPods, and beyond that the oldest few
	// of each group.
	fewPods      = 40
	rowsPerGroup = 5

	// unmatched stands in the table for the outcome kept of a pod with no rule.
	unmatched = "unmatched"
)

// WriteTable groups the pods for a terminal. Anywhere else it writes one whole
// line for each, for tools such as grep.
func (r Report) WriteTable(w io.Writer, screen terminal.Screen) error {
	p := newPrinter(w, screen)
	if screen.IsTerminal() {
		r.writeGroups(p)
	} else if len(r.Pods) > 0 {
		p.columns(r.rows)
		p.line("")
	}
	r.writeSummary(p)
	return p.out.Flush()
}

func (r Report) rows(yield func([]string) bool) {
	more := yield([]string{"NAMESPACE", "NAME", "OUTCOME", "RULE", "REASON"})
	for i := 0; more && i < len(r.Pods); i++ {
		pod := r.Pods[i]
		more = yield([]string{safe(pod.Namespace), safe(pod.Name), outcomeOf(pod), ruleOf(pod), safe(pod.Reason())})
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
	order         int
	outcome, rule string
}

func (r Report) writeGroups(p printer) {
	outcomes := sweep.Outcomes()
	groups := map[group][]*sweep.Pod{}
	manyNamespaces := false
	for _, pod := range r.Pods {
		key := group{slices.Index(outcomes, pod.Outcome), outcomeOf(pod), ruleOf(pod)}
		groups[key] = append(groups[key], pod)
		manyNamespaces = manyNamespaces || pod.Namespace != r.Pods[0].Namespace
	}
	for _, key := range slices.SortedFunc(maps.Keys(groups), func(a, b group) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.outcome, b.outcome), cmp.Compare(a.rule, b.rule))
	}) {
		pods := groups[key]
		heading := fmt.Sprintf("%s: %s, rule %s", key.outcome, text.Count(len(pods), "pod"), key.rule)
		if !manyNamespaces {
			heading += ", in " + safe(pods[0].Namespace)
		}
		p.paragraph(colourOf(outcomes[key.order]), heading)
		shown := pods
		if len(r.Pods) > fewPods && len(pods) > rowsPerGroup+1 {
			shown = pods[:rowsPerGroup]
		}
		p.columns(func(yield func([]string) bool) {
			for _, pod := range shown {
				name := pod.Name
				if manyNamespaces {
					name = pod.Namespace + "/" + name
				}
				if !yield([]string{"", shorten(safe(name), p.Width/2), safe(pod.Reason())}) {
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

func (r Report) writeSummary(p printer) {
	summary := r.summary()
	// A comparison holds only the pods that differ, so counts by rule would mislead.
	if !r.Compared && len(r.Rules) > 0 {
		rows := [][]string{{"PODS", "RULE"}}
		var unused []string
		for _, rule := range r.Rules {
			if n := summary.Rules[rule]; n > 0 {
				rows = append(rows, []string{strconv.Itoa(n), rule})
			} else if !r.isKeepRule(rule) {
				unused = append(unused, rule)
			}
		}
		if unused != nil && p.IsTerminal() {
			rows = append(rows, []string{"0", strings.Join(unused, ", ")})
		}
		if len(rows) > 1 {
			p.columns(slices.Values(rows))
			p.line("")
		}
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

func (r Report) headline(summary summary) string {
	shown := maps.Clone(summary.Outcomes)
	for _, pod := range r.Pods {
		if pod.Was != nil && pod.Rule == "" {
			shown[pod.Outcome]--
			shown[unmatched]++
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
		found = "the verdict differs for " + text.Count(len(r.Pods), "pod") + ", now " + found
	}
	headline := "Scanned " + text.Count(r.Scanned, "pod") + ": " + found + "."
	if r.Mode != "run" {
		headline += " Nothing was removed."
	}
	if !summary.Success {
		headline += " The " + strings.TrimPrefix(r.Mode, "dry-") + " failed."
	}
	return headline
}
