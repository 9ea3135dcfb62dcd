package rules

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// An Explanation is a verdict with every step that leads to it.
type Explanation struct {
	Verdict
	Rules  []RuleResult
	Guards []GuardResult
	// Due is when a pod that stays would be removed, if nothing but the time
	// changes. It is zero if that never happens.
	Due time.Time
}

// A RuleResult is one rule applied to the pod.
type RuleResult struct {
	Name, Action string
	// Result is "yes", "no" or "undecided", here and in a ConditionResult.
	Result     string
	Conditions []ConditionResult
}

// A ConditionResult is what one condition asked for, and what it found.
type ConditionResult struct {
	Key, Want, Found, Result string
}

// A GuardResult is one guard applied to the pod.
type GuardResult struct {
	Name string
	// Stops lists the actions that the guard applies to.
	Stops string
	// Reason is empty unless the guard holds the pod.
	Reason string
}

// A trace records the findings as the conditions make them.
type trace struct {
	prefix     string
	conditions []ConditionResult
	// moments are the times at which some finding turns.
	moments []time.Time
}

func (t *trace) note(c *condition, f finding) {
	t.conditions = append(t.conditions, ConditionResult{t.prefix + c.key.name, c.want, f.found, f.truth.String()})
}

func (s *subject) enterExemption(i int) {
	if s.explaining() {
		s.trace.prefix = fmt.Sprintf("unless[%d].", i+1)
	}
}

func (s *subject) watch(moment time.Time) {
	if s.explaining() && moment.After(s.now) {
		s.trace.moments = append(s.trace.moments, moment)
	}
}

// Explain judges a pod, and runs every condition and guard to its end to show
// what each found. The ranking must hold the pod's whole namespace.
func (set *Set) Explain(pod *corev1.Pod, facts Facts, now time.Time, ranking *Ranking) Explanation {
	e := Explanation{Verdict: set.judgeRanked(pod, facts, now, ranking)}
	s := newSubject(pod, facts, now)
	s.trace = &trace{}
	for _, r := range set.rules {
		s.trace.prefix, s.trace.conditions = "", nil
		m := s.match(r)
		result := RuleResult{r.name, string(r.action), m.truth.String(), s.trace.conditions}
		if r.newest > 0 && m.truth == yes && !ranking.leads(pod, place{rule: r, group: s.group(r)}) {
			result.loseRanking()
		}
		e.Rules = append(e.Rules, result)
	}
	for _, g := range guards {
		stops := string(g.stops)
		if stops == "" {
			stops = "delete, force"
		}
		e.Guards = append(e.Guards, GuardResult{g.name, stops, g.holds(s)})
	}
	e.Wants = s.wants

	if !e.Decision.Removes() {
		slices.SortFunc(s.trace.moments, time.Time.Compare)
		for _, moment := range s.trace.moments {
			if set.judgeRanked(pod, facts, moment, ranking).Decision.Removes() {
				e.Due = moment
				break
			}
		}
	}
	return e
}

func (set *Set) judgeRanked(pod *corev1.Pod, facts Facts, now time.Time, ranking *Ranking) Verdict {
	v := set.Judge(pod, facts, now)
	for _, p := range v.places {
		if v.Decision != Ignore && p.namesPod && ranking.leads(pod, p) {
			kept := p.rule.retention()
			v.Decision, v.Rule, v.Reason = Keep, kept.Rule, kept.Reason
			break
		}
	}
	return v
}

func (r *RuleResult) loseRanking() {
	r.Result = no.String()
	for i := range r.Conditions {
		if c := &r.Conditions[i]; c.Key == "newest" {
			c.Result, c.Found = no.String(), c.Found+", and has no place"
		}
	}
}
