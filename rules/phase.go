package rules

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

type phaseSet uint8

// The bits follow phaseNames.
const (
	phasePending phaseSet = 1 << iota
	phaseRunning
	phaseSucceeded
	phaseFailed
	phaseUnknown
	// phaseOther is an empty or unrecognised phase, which no rule can name.
	phaseOther

	finishedPhases = phaseSucceeded | phaseFailed
	evictedPhases  = phaseRunning | phaseUnknown
	allPhases      = phaseOther<<1 - 1
)

var phaseNames = []string{"Pending", "Running", "Succeeded", "Failed", "Unknown"}

func phaseOf(name corev1.PodPhase) phaseSet {
	if i := slices.Index(phaseNames, string(name)); i >= 0 {
		return 1 << i
	}
	return phaseOther
}

func (p phaseSet) names() []string {
	return slices.DeleteFunc(slices.Clone(phaseNames), func(name string) bool {
		return p&phaseOf(corev1.PodPhase(name)) == 0
	})
}

// statusHints covers the words of kubectl's STATUS column that are not phases.
var statusHints = map[string]string{
	"completed":              "kubectl shows that word for phase Succeeded",
	"error":                  "kubectl shows that word for phase Failed",
	"evicted":                "write phase: Failed with reason: Evicted",
	"oomkilled":              "write phase: Failed with reason: OOMKilled",
	"containerstatusunknown": "write phase: Failed with reason: ContainerStatusUnknown",
	"crashloopbackoff":       "write phase: Running with reason: CrashLoopBackOff",
	"imagepullbackoff":       "write phase: Pending with reason: ImagePullBackOff",
	"errimagepull":           "write phase: Pending with reason: ErrImagePull",
	"containercreating":      "write phase: Pending with reason: ContainerCreating",
	"terminating":            "write terminating: true in a force or report rule",
}

func readPhase(v value, r *rule) test {
	r.phases = 0
	for _, phase := range anyOf(v, readOnePhase) {
		r.phases |= phase
	}
	return r.testPhase
}

func readOnePhase(v value) phaseSet {
	if hint := statusHints[strings.ToLower(v.text)]; hint != "" {
		v.refuse("does not exist; " + hint)
		return phaseOther
	}
	return phaseOf(corev1.PodPhase(v.choice(phaseNames...)))
}

// defaultPhases holds the rules that remove or rank to finished pods.
func (r *rule) defaultPhases() {
	if r.action.removes() || r.has("newest") {
		r.phases = finishedPhases
		r.conditions = slices.Insert(r.conditions, 0, condition{phaseKey, "[Succeeded, Failed] (default)", r.testPhase})
	}
}

func (r *rule) testPhase(s *subject) finding {
	return s.saw(r.phases&s.phase != 0, s.phaseName)
}

func (s *subject) phaseName() string {
	return cmp.Or(string(s.pod.Status.Phase), "no phase")
}

func (s *subject) finished() bool { return s.phase&finishedPhases != 0 }
