package rules

import (
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// Covering returns the rules that would remove, report or keep a pod, now or
// once it is old enough. A removing rule does not count if a guard stops it that
// time alone does not end, other than a keep mark. It makes no look-up, and leaves ranks out. It takes
// every node to be ready and every owner to exist, and the owner of a finished
// pod to finish in the end.
func (set *Set) Covering(pod *corev1.Pod, now time.Time) []string {
	e := set.newEvaluation(pod, Facts{}, now)
	return e.covering(Answer{Present: true, Finished: e.pod.Finished()})
}

// CoveringWithOwners is like Covering, for a pod whose owners are known to have
// finished or to be gone.
func (set *Set) CoveringWithOwners(pod *corev1.Pod, owners Answer, now time.Time) []string {
	return set.newEvaluation(pod, Facts{}, now).covering(owners)
}

// CoveringJob is like Covering, for a Job. It leaves out the guards that depend on
// pods and on other Jobs.
func (set *Set) CoveringJob(job *batchv1.Job, now time.Time) []string {
	return set.newJobEvaluation(job, Facts{}, now).covering(Answer{Present: true})
}

func (e *evaluation) covering(owners Answer) (names []string) {
	e.facts.Find = func(lookup Lookup) (Answer, bool) {
		if lookup.Node {
			return Answer{Present: true}, true
		}
		return owners, true
	}
	later := *e
	later.now = e.now.AddDate(300, 0, 0)

	for _, r := range e.set.rules {
		if r.forJobs != (e.job != nil) && (e.job == nil || !r.keepsJobsToo()) {
			continue
		}
		// Apart from a when, age only ever starts a rule. But it ends a for, or starts an exemption.
		if (later.match(r).certain() || r.mayEnd() && e.match(r).certain()) && !later.stops(r) {
			names = append(names, r.name)
		}
	}
	return names
}

// stops reports whether a rule that matches would leave the pod where it is, against its action.
func (e *evaluation) stops(r *rule) bool {
	// Someone has decided about a marked pod, so it needs no other rule.
	if longestKeep(&e.pod.ObjectMeta, e.now).truth == yes {
		return false
	}
	switch r.action {
	case actionForce:
		return e.guardAgainst(actionForce).truth != no || len(e.unlistedFinalizers(r)) > 0
	case actionDelete:
		// A force rule beats a delete rule, even if it is stopped itself.
		return e.guardAgainst(actionDelete).truth != no ||
			slices.ContainsFunc(e.rules.byAction[actionForce], func(force *rule) bool { return e.match(force).certain() && e.stops(force) })
	default:
		return false
	}
}

// mayEnd reports whether a rule that matches now may stop matching as time passes.
func (r *rule) mayEnd() bool {
	return r.keepFor > 0 || len(r.unless) > 0 || slices.ContainsFunc(r.conditions, func(c condition) bool { return c.key.readsClock })
}
