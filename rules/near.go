package rules

import (
	"slices"
	"strings"
)

// Near reports whether a rule is worth showing for the pod: it matches or might,
// or misses only by age, rank or an exemption. One other miss is allowed if the
// rule concerns the pod: it selects the pod, or it is the user's own and selects
// no others. The presets for stuck pods select nothing, and nearly every pod
// misses them by one.
func (r RuleResult) Near() bool {
	preset, _, qualified := strings.Cut(r.Name, "/")
	concerns := !qualified || !slices.Contains(PresetNames(), preset)
	misses := 0
	for _, c := range r.Conditions {
		// An exemption's conditions have a prefix, and so no row.
		i := slices.Index(keyNames, c.Key)
		switch {
		case i < 0 || keys[i].matterOfTime:
		case keys[i].selects && c.Result == no.String():
			return false
		case keys[i].selects:
			// Nearly every pod lacks a given label.
			concerns = concerns || !strings.HasPrefix(c.Want, "!")
		case c.Result == no.String():
			misses++
		}
	}
	return misses == 0 || misses == 1 && concerns
}
