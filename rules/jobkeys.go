package rules

import (
	"slices"
	"strings"

	"podsweep/internal/podstate"
)

// This file has what the rule language knows of Jobs.

var kindNames = []string{"Pod", "Job"}

func readKind(v value, r *rule) check {
	word, ok := v.word()
	r.forJobs = strings.EqualFold(word, "Job")
	if ok && !r.forJobs && !strings.EqualFold(word, "Pod") {
		v.refuse("cannot be removed by podsweep; write Pod or Job, and to select by an owner's kind, ownerKind")
	}
	return check{}
}

// wrongKind says why a key cannot stand in r, or returns "".
func (k *key) wrongKind(r *rule) string {
	switch {
	case r.forJobs && k.notForJobs != "":
		return k.name + " does not go with kind: Job, because " + k.notForJobs
	case !r.forJobs && k.onlyForJobs:
		return k.name + " needs kind: Job; add that, or select a Job's pods with podName or labels"
	}
	return ""
}

func readOneJobPhase(v value) podstate.Phases {
	switch word := strings.ToLower(strings.TrimSpace(v.Text)); word {
	case "pending", "unknown", "active", "suspended":
		v.refuse("is not a phase of a Job; a Job that has not finished is Running")
		return podstate.OtherPhase
	case "completed":
		v.refuse("is not a phase of a Job; write Succeeded or Complete")
		return podstate.OtherPhase
	}
	return map[string]podstate.Phases{"Succeeded": podstate.Succeeded, "Complete": podstate.Succeeded, "Failed": podstate.Failed, "Running": podstate.Running}[v.choice(jobPhaseNames...)]
}

var jobPhaseNames = []string{"Succeeded", "Complete", "Failed", "Running"}

func (r *rule) checkForJobs() {
	if r.action.removes() && r.has("phase") && r.phases&podstate.Running != 0 {
		r.source.Get("phase").Fail("podsweep removes no Job that has not finished; write action: report, and to stop such Jobs, set their activeDeadlineSeconds")
	}
	if word := strings.ToLower(r.groupBy); word == "cronjob" || word == "scaledjob" {
		r.source.Get("groupBy").Warn("this counts by a label of that name, and keeps no Job that lacks it; to count by CronJob, write groupBy: owner")
	}
	if slices.Contains(r.ownerKinds, jobKind) {
		r.source.Get("ownerKind").Warn("with kind: Job this selects the Jobs that another Job owns; for a CronJob's, write ownerKind: CronJob")
	}
	selects := slices.ContainsFunc(r.conditions, func(c condition) bool { return c.key.selects && c.key.name != "namespace" && !c.alwaysHolds })
	if r.action == actionForce && !selects {
		r.source.Get("action").Fail("force removes Jobs that an operator or a tool may run again, so it must say which; add jobName, labels, annotations or ownerKind")
	}
}

// keepsJobsToo is true of a keep rule with no kind that says nothing of a pod's
// state. Its author means a team or a workload, and many old Jobs have no pod
// left that would protect them.
func (r *rule) keepsJobsToo() bool {
	var fitsJobs func(*rule) bool
	fitsJobs = func(clause *rule) bool {
		return all(clause.unless, fitsJobs) && !slices.ContainsFunc(clause.conditions, func(c condition) bool {
			return !slices.Contains([]string{"namespace", "labels", "annotations", "for"}, c.key.name)
		})
	}
	return r.action == actionKeep && !r.has("kind") && fitsJobs(r)
}

// A ruleIndex holds the rules for one kind.
type ruleIndex struct {
	byAction map[action][]*rule
	ranks    bool
}

func (x *ruleIndex) add(r *rule) {
	if x.byAction == nil {
		x.byAction = map[action][]*rule{}
	}
	x.byAction[r.action], x.ranks = append(x.byAction[r.action], r), x.ranks || r.newest > 0
}

func (set *Set) indexRules() {
	for _, r := range set.rules {
		if r.forJobs {
			set.forJobs.add(r)
		} else {
			set.forPods.add(r)
		}
	}
	// These come last, so that a rule which also keeps the Job's pods is found first.
	for _, r := range set.rules {
		if set.JudgesJobs() && r.keepsJobsToo() {
			set.forJobs.add(r)
		}
	}
}

// JudgesJobs reports whether any rule has kind: Job. An Evaluator must then be
// given the Jobs before the pods.
func (set *Set) JudgesJobs() bool { return len(set.forJobs.byAction) > 0 }

// JobRules returns the names of the rules that can decide about a Job, in order.
func (set *Set) JobRules() (names []string) {
	for _, r := range set.rules {
		if slices.Contains(set.forJobs.byAction[r.action], r) {
			names = append(names, r.name)
		}
	}
	return names
}

// MatchesJobs reports whether a rule removes or reports Jobs. Every pod of a
// namespace can then bear on a verdict.
func (set *Set) MatchesJobs() bool {
	return slices.ContainsFunc(set.rules, func(r *rule) bool { return r.forJobs && r.action != actionKeep })
}
