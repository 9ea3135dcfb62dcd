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
)

// WriteTable groups the pods for a terminal. Anywhere else it writes one whole
// line for each, for grep and the like.
func (r Report) WriteTable(w io.Writer, screen terminal.Screen) error {
	s := newSheet(w, screen)
	if screen.IsTerminal() {
		r.writeGroups(s)
	} else if len(r.Pods) > 0 {
		s.columns(r.rows)
		s.line("")
	}
	r.writeSummary(s)
	return s.out.Flush()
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
		return string(pod.Was.Outcome) + " -> " + string(pod.Outcome)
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

func (r Report) writeGroups(s sheet) {
	outcomes := sweep.Outcomes()
	groups := map[group][]*sweep.Pod{}
	several := false
	for _, pod := range r.Pods {
		key := group{slices.Index(outcomes, pod.Outcome), outcomeOf(pod), ruleOf(pod)}
		groups[key] = append(groups[key], pod)
		several = several || pod.Namespace != r.Pods[0].Namespace
	}
	for _, key := range slices.SortedFunc(maps.Keys(groups), func(a, b group) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.outcome, b.outcome), cmp.Compare(a.rule, b.rule))
	}) {
		pods := groups[key]
		heading := fmt.Sprintf("%s: %s, rule %s", key.outcome, text.Count(len(pods), "pod"), key.rule)
		if !several {
			heading += ", in " + safe(pods[0].Namespace)
		}
		s.paragraph(colourOf(outcomes[key.order]), heading)
		shown := pods
		if len(r.Pods) > fewPods && len(pods) > rowsPerGroup+1 {
			shown = pods[:rowsPerGroup]
		}
		s.columns(func(yield func([]string) bool) {
			for _, pod := range shown {
				name := pod.Name
				if several {
					name = pod.Namespace + "/" + name
				}
				if !yield([]string{"", shorten(safe(name), s.Width/2), safe(pod.Reason())}) {
					return
				}
			}
		})
		if hidden := len(pods) - len(shown); hidden > 0 {
			s.hanging(gap, len(gap), fmt.Sprintf("and %d more; a pipe or -o json lists them all", hidden))
		}
		s.line("")
	}
}

func (r Report) writeSummary(s sheet) {
	summary := r.summary()
	// A comparison has no use for the rules that made no difference.
	if !r.Compared && len(r.Rules) > 0 {
		rows := [][]string{{"PODS", "RULE"}}
		var idle []string
		for _, rule := range r.Rules {
			if n := summary.Rules[rule]; n == 0 && s.IsTerminal() {
				idle = append(idle, rule)
			} else {
				rows = append(rows, []string{strconv.Itoa(n), rule})
			}
		}
		if idle != nil {
			rows = append(rows, []string{"0", strings.Join(idle, ", ")})
		}
		s.columns(slices.Values(rows))
		s.line("")
	}
	for _, namespace := range summary.NamespacesLeftOut {
		s.paragraph(terminal.Yellow, "Left out "+namespace.Namespace+": "+namespace.Reason)
	}
	s.paragraph(terminal.Bold, r.headline(summary))
}

func (r Report) headline(summary summary) string {
	var counts []string
	for _, outcome := range sweep.Outcomes() {
		if n := summary.Outcomes[outcome]; n > 0 {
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
