package report

import "slices"

// keepRules are in the order of the rules.
func (r Report) keepRules() []string {
	return slices.DeleteFunc(slices.Clone(r.Rules), func(rule string) bool { return !r.isKeepRule(rule) })
}

func (r Report) isKeepRule(rule string) bool {
	_, keeps := r.Protected[rule]
	return keeps
}

func (r Report) saved(rule string) tally { return tally{r.Protected[rule], r.ProtectedJobs[rule]} }

// writeProtected also shows a count of 0, since such a rule may be a mistake.
func (r Report) writeProtected(p printer) {
	rows := [][]string{{"SAVED", "KEEP RULE"}}
	for _, rule := range r.keepRules() {
		rows = append(rows, []string{r.cell(r.saved(rule)), rule})
	}
	if len(rows) > 1 {
		p.columns(slices.Values(rows))
		p.line("")
	}
}

func (c *comment) protected(r Report) {
	// If the list is cut, the rules that save nothing stay in it.
	rules := r.keepRules()
	slices.SortStableFunc(rules, func(a, b string) int { return r.saved(a).total() - r.saved(b).total() })
	heading := "Pods saved by keep rules"
	if r.showsJobs() {
		heading = "Jobs and pods saved by keep rules"
	}
	c.table(heading, "rule", []string{"Rule", "Saved:"}, len(rules), func(i int) []string {
		return []string{codeCell(rules[i]), r.cell(r.saved(rules[i]))}
	})
}
