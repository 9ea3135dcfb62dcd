package rules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// An Explanation is a verdict with every step that leads to it.
type Explanation struct {
	Verdict
	Rules  []RuleResult
	Owners []OwnerResult
	Guards []GuardResult
	// PodResults is for a Job.
	PodResults []PodResult
	// Due is when a pod that stays would be removed, if nothing but the time
	// changes. It is zero if that never happens.
	Due time.Time
	// DueBy is the rule that would remove it then.
	DueBy string
	// Expired describes each keep mark whose date has passed.
	Expired []string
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

// Explain judges a pod, and runs every condition and guard to show what each
// found. The ranking must hold the pod's whole namespace. [Evaluator.Explain]
// also makes the look-ups.
func (set *Set) Explain(pod *corev1.Pod, facts Facts, now time.Time, ranking *Ranking) Explanation {
	x := explainer{evaluation: set.newEvaluation(pod, facts, now), ranking: ranking}
	return x.explain(func(at time.Time) judgement { return set.newEvaluation(pod, facts, at).judgeRanked(ranking) })
}

func (x *explainer) explain(judgeAt func(time.Time) judgement) Explanation {
	j := judgeAt(x.now)
	explanation := Explanation{Verdict: j.verdict()}
	if explanation.ranks = j.ranks; j.heldUntil.After(x.now) {
		x.moments = append(x.moments, j.heldUntil)
	}
	for _, r := range x.set.rules {
		if slices.Contains(x.rules.byAction[r.action], r) {
			explanation.Rules = append(explanation.Rules, x.explainRule(r))
		}
	}
	above := guard{"mark above it", deleteAndForce, check{test: func(in input) finding {
		return in.markedAbove(actionDelete, cmp.Or(j.since, in.pod.AgeStart))
	}}}
	for _, g := range append(slices.Clip(x.guards), above) {
		f := x.run(g.check, input{evaluation: x.evaluation})
		explanation.Guards = append(explanation.Guards, GuardResult{g.name, joinActions(g.stops, ", "), f.foundOr("")})
	}
	if x.job == nil {
		explanation.Owners = x.explainOwners()
	}
	explanation.Wants, explanation.Expired = x.wants, x.expiredMarks()

	for !explanation.Decision.Removes() && explanation.Due.IsZero() && len(x.moments) > 0 {
		moment := slices.MinFunc(x.moments, time.Time.Compare)
		x.moments = slices.DeleteFunc(x.moments, moment.Equal)
		if later := judgeAt(moment); later.decision.Removes() {
			explanation.Due, explanation.DueBy = moment, later.rule.name
		} else if later.heldUntil.After(moment) {
			x.moments = append(x.moments, later.heldUntil)
		}
	}
	return explanation
}

// expiredMarks helps someone who has typed the wrong year.
func (x *explainer) expiredMarks() (expired []string) {
	longAgo := *x.evaluation
	longAgo.now = time.Time{}
	for _, f := range []finding{longestKeep(&x.pod.ObjectMeta, longAgo.now), longAgo.markedAbove(actionForce, longAgo.now)} {
		if _, isTTL := f.found.(delayedAbove); f.truth == yes && !isTTL && !f.turnsAt.IsZero() && !x.now.Before(f.turnsAt) {
			expired = append(expired, f.found.String()+", which has passed")
		}
	}
	return expired
}

// judgeRanked judges by a ranking that is complete.
func (e *evaluation) judgeRanked(ranking *Ranking) judgement {
	j := e.judge()
	for i, entry := range j.ranks {
		j.ranks[i].leads = ranking.leads(e.pod.Pod, entry.rule, entry.group)
	}
	j.conclusion = j.withNewest(keptAsNewest(j.ranks))
	return j
}

// An explainer runs checks, and collects what their findings want and foresee.
type explainer struct {
	*evaluation
	ranking *Ranking
	wants   []Lookup
	// moments are the future times at which some finding turns.
	moments []time.Time
}

func (x *explainer) run(c check, in input) finding {
	f := c.test(in)
	x.wants = append(x.wants, f.wants...)
	if f.turnsAt.After(x.now) {
		x.moments = append(x.moments, f.turnsAt)
	}
	return f
}

func (x *explainer) explainRule(r *rule) RuleResult {
	result := no
	if m := x.match(r); m != nil {
		result = m.truth
	}
	outranked := result == yes && r.newest > 0 && !x.ranking.leads(x.pod.Pod, r, x.group(r))
	if outranked {
		result = no
	}
	conditions := x.explainConditions(r, "", outranked)
	for i, exemption := range r.unless {
		conditions = append(conditions, x.explainConditions(exemption, fmt.Sprintf("unless[%d].", i+1), false)...)
	}
	return RuleResult{r.name, string(r.action), result.String(), conditions}
}

// explainConditions runs every condition, also those after a no.
func (x *explainer) explainConditions(r *rule, prefix string, outranked bool) []ConditionResult {
	var results []ConditionResult
	in := input{evaluation: x.evaluation}
	for i := range r.conditions {
		c := &r.conditions[i]
		f := x.run(c.check, in)
		found := c.describe(in, f)
		if c.key.ranks && outranked {
			f.truth, found = no, found+", and is not among the newest"
		}
		results = append(results, ConditionResult{prefix + c.key.name, c.want, found, f.truth.String()})
		in = in.after(c, &f)
	}
	return results
}
