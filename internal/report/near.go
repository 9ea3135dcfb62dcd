package report

import (
	"slices"
	"strings"

	"podsweep/internal/text"
	"podsweep/rules"
)

// keepNear drops the rules and guards that have little to do with the pod, and
// says how many those were.
func (form *explanationJSON) keepNear() string {
	allRules, allGuards := len(form.Rules), len(form.Guards)
	form.Rules = slices.DeleteFunc(form.Rules, func(rule ruleJSON) bool { return !rule.isNear() })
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

// isNear is true of a rule that matches or might, or that misses only by age,
// rank or an exemption. One other miss is allowed if the rule concerns the pod:
// it selects the pod, or it is the user's own and selects no others. The presets
// for stuck pods select nothing, and nearly every pod misses them by one.
func (rule ruleJSON) isNear() bool {
	preset, _, qualified := strings.Cut(rule.Name, "/")
	concerns := !qualified || !slices.Contains(rules.PresetNames(), preset)
	misses := 0
	for _, c := range rule.Conditions {
		switch c.Key {
		case "olderThan", "for", "newest":
		case "namespace", "podName", "labels", "annotations", "ownerKind":
			if c.Result == "no" {
				return false
			}
			// Nearly every pod lacks a given label.
			concerns = concerns || !strings.HasPrefix(c.Want, "!")
		default:
			if c.Result == "no" && !strings.HasPrefix(c.Key, "unless") {
				misses++
			}
		}
	}
	return misses == 0 || misses == 1 && concerns
}
