package survey

import (
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"podsweep/rules"
)

// covering returns the rules that cover a pod, given what its state says of its
// owners. The set may be nil.
func covering(set *rules.Set, pod *corev1.Pod, state State, since, now time.Time) []string {
	switch {
	case set == nil:
		return nil
	case state == OwnerEnded:
		return set.CoveringWithOwners(pod, rules.Answer{Present: true, Finished: true, FinishedAt: since}, now)
	case state == Orphaned:
		return set.CoveringWithOwners(pod, rules.Answer{Gone: true}, now)
	default:
		return set.Covering(pod, now)
	}
}

// coverageOfJob reports whether the given rules cover a Job, and whether the preset
// for Jobs would, if they lack it. The given set may be nil.
func coverageOfJob(given *rules.Set, job *batchv1.Job, now time.Time) (covered, presetWould bool) {
	if given != nil {
		if covered = len(given.CoveringJob(job, now)) > 0; namesPreset(given.Names(), jobsPreset) {
			return covered, false
		}
	}
	index, _ := loadPresets()
	return covered, namesPreset(index.all.CoveringJob(job, now), jobsPreset)
}

func namesPreset(ruleNames []string, preset string) bool {
	return preset != "" && slices.ContainsFunc(ruleNames, func(name string) bool {
		rest, ok := strings.CutPrefix(name, preset)
		return ok && strings.HasPrefix(rest, "/")
	})
}
