// Package podstate says what a pod's status means: its phase, its age, which
// containers have ended for good, and since when it shows a symptom. It knows
// no rule, makes no request and reads no clock.
package podstate

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// A Pod is a pod with the two results that almost every question needs.
type Pod struct {
	*corev1.Pod
	Phase Phases
	// AgeStart is when the pod's age starts if no symptom moves it. It is zero
	// if the pod records no usable time.
	AgeStart time.Time
}

// Of reads a pod's status. The pod must not change afterwards.
func Of(pod *corev1.Pod) Pod {
	phase := PhaseOf(pod.Status.Phase)
	return Pod{pod, phase, ageStart(pod, phase)}
}

// PhaseName returns the phase as the pod gives it, or "no phase".
func (p *Pod) PhaseName() string { return cmp.Or(string(p.Status.Phase), "no phase") }

// Finished reports whether the pod has succeeded or failed.
func (p *Pod) Finished() bool { return p.Phase&Finished != 0 }

// Terminating reports whether the pod is marked for deletion.
func (p *Pod) Terminating() bool { return p.DeletionTimestamp != nil }

// Ready reports whether the pod's Ready condition is true.
func (p *Pod) Ready() bool { return p.condition(corev1.PodReady).Status == corev1.ConditionTrue }

// condition returns the pod's condition of this type, or the zero value.
func (p *Pod) condition(kind corev1.PodConditionType) corev1.PodCondition {
	for _, c := range p.Status.Conditions {
		if c.Type == kind {
			return c
		}
	}
	return corev1.PodCondition{}
}

// Phases is a set of pod phases.
type Phases uint8

// The bits follow phaseNames.
const (
	Pending Phases = 1 << iota
	Running
	Succeeded
	Failed
	Unknown
	// OtherPhase is an empty or unrecognised phase, which has no name.
	OtherPhase

	Finished     = Succeeded | Failed
	MayBeRunning = Running | Unknown
	AllPhases    = OtherPhase<<1 - 1
)

var phaseNames = []string{"Pending", "Running", "Succeeded", "Failed", "Unknown"}

// PhaseOf returns the set that holds only this phase.
func PhaseOf(name corev1.PodPhase) Phases {
	if i := slices.Index(phaseNames, string(name)); i >= 0 {
		return 1 << i
	}
	return OtherPhase
}

// Names returns the names of the phases in the set.
func (p Phases) Names() []string {
	return slices.DeleteFunc(slices.Clone(phaseNames), func(name string) bool {
		return p&PhaseOf(corev1.PodPhase(name)) == 0
	})
}
