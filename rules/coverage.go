package rules

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Covering returns the rules that would remove, report or keep a pod, now or
// once it is old enough. It makes no look-up, and leaves guards and ranks out.
// It takes every node to be ready and every owner to exist, and the owner of a
// finished pod to finish in the end.
func (set *Set) Covering(pod *corev1.Pod, now time.Time) []string {
	today := set.newEvaluation(pod, Facts{}, now)
	today.facts.Find = func(Lookup) (Answer, bool) { return Answer{Present: true, Finished: today.pod.Finished()}, true }
	later := *today
	later.now = now.AddDate(300, 0, 0)

	var names []string
	for _, r := range set.rules {
		// Apart from a when, age only ever starts a rule. But it ends a for, or starts an exemption.
		if !r.forJobs && (later.match(r).certain() || r.mayEnd() && today.match(r).certain()) {
			names = append(names, r.name)
		}
	}
	return names
}

// mayEnd reports whether a rule that matches now may stop matching as time passes.
func (r *rule) mayEnd() bool {
	return r.keepFor > 0 || len(r.unless) > 0 || slices.ContainsFunc(r.conditions, func(c condition) bool { return c.key.readsClock })
}
