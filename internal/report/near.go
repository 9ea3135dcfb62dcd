package report

import (
	"slices"
	"strings"

	"podsweep/internal/text"
	"podsweep/rules"
)

// keepNear drops the rules and guards that have little to do with the pod, and
// says how many those were.
func (form *explanationJSON) keepNear(results []rules.RuleResult) string {
	allRules, allGuards := len(form.Rules), len(form.Guards)
	near := map[string]bool{}
	for _, result := range results {
		near[result.Name] = result.Near()
	}
	form.Rules = slices.DeleteFunc(form.Rules, func(rule ruleJSON) bool { return !near[rule.Name] })
	form.Guards = slices.DeleteFunc(form.Guards, func(guard guardJSON) bool { return !guard.Holds })
	var hidden []string
	if n := allRules - len(form.Rules); n > 0 {
		hidden = append(hidden, text.Count(n, "unrelated rule"))
	}
	if n := allGuards - len(form.Guards); n > 0 {
		hidden = append(hidden, text.Count(n, "clear guard"))
	}
	return strings.Join(hidden, " and ")
}
