package podstate

import (
	"time"

	corev1 "k8s.io/api/core/v1"
)

// A Symptom is something that a pod shows now. If it shows in several places,
// the latest one describes it.
type Symptom struct {
	Shows bool
	// Since is when it began, or zero if that is not recorded.
	Since time.Time
	// Reason is set by HasReason, and Container by the others.
	Reason    string
	Container Container
}

func (s *Symptom) see(reason string, c Container, since time.Time) {
	if since = Usable(since); !s.Shows || since.After(s.Since) {
		*s = Symptom{true, since, reason, c}
	}
}

// NotReadySince returns when the pod stopped being Ready, or the zero time. It
// dates the symptoms that have no time of their own.
func (p *Pod) NotReadySince() time.Time {
	if ready := p.condition(corev1.PodReady); ready.Status != corev1.ConditionTrue {
		return Usable(ready.LastTransitionTime.Time)
	}
	return time.Time{}
}

// HasReason looks for a wanted reason in the pod's own status, in the current
// states of its containers and in its conditions. It offers wanted each of them.
func (p *Pod) HasReason(wanted func(reason string) bool) Symptom {
	var s Symptom
	offer := func(reason string, since time.Time) {
		if reason != "" && wanted(reason) {
			s.see(reason, Container{}, since)
		}
	}
	offer(p.Status.Reason, time.Time{})
	for c := range p.Containers() {
		if waiting := c.State.Waiting; waiting != nil {
			if waiting.Reason != "" && wanted(waiting.Reason) {
				s.see(waiting.Reason, Container{}, p.waitingSince(wanted))
			}
		} else if ended := c.State.Terminated; ended != nil && !c.SucceededInit() {
			offer(ended.Reason, ended.FinishedAt.Time)
		}
	}
	for i := range p.Status.Conditions {
		offer(p.Status.Conditions[i].Reason, p.Status.Conditions[i].LastTransitionTime.Time)
	}
	return s
}

// WaitingReason returns why the first waiting container waits, or "".
func (p *Pod) WaitingReason() string {
	for c := range p.Containers() {
		if waiting := c.State.Waiting; waiting != nil && waiting.Reason != "" {
			return waiting.Reason
		}
	}
	return ""
}

// MostRestarts returns the highest restart count of any container.
func (p *Pod) MostRestarts() (most int32) {
	for c := range p.Containers() {
		most = max(most, c.RestartCount)
	}
	return most
}

// HasExited looks for a wanted container among those that are terminated now.
func (p *Pod) HasExited(wanted func(Container) bool) Symptom {
	var s Symptom
	for c := range p.Containers() {
		if ended := c.State.Terminated; ended != nil && wanted(c) {
			s.see("", c, ended.FinishedAt.Time)
		}
	}
	return s
}

// WorkDone shows if there are regular containers other than the sidecars, and
// all have ended for good. It is dated only if every one of them is.
func (p *Pod) WorkDone(isSidecar func(name string) bool) Symptom {
	var s Symptom
	undated := false
	for i := range p.Spec.Containers {
		name := p.Spec.Containers[i].Name
		if isSidecar(name) {
			continue
		}
		c, ok := p.regularContainer(name)
		if !ok || !p.EndedForGood(c) {
			return Symptom{}
		}
		s.see("", c, c.State.Terminated.FinishedAt.Time)
		undated = undated || Usable(c.State.Terminated.FinishedAt.Time).IsZero()
	}
	if undated {
		s.Since = time.Time{}
	}
	return s
}
