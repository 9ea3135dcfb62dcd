package podstate

import (
	"time"

	corev1 "k8s.io/api/core/v1"
)

// WorkEnded returns the bounds of when a finished pod's work ended. They are
// equal if its containers record that time. No late write to the status moves
// earliest: conditions may appear or flip at a kubelet's restart, and a debug
// container is not the work, so it reads neither.
func (p *Pod) WorkEnded() (earliest, latest time.Time) {
	var end latestTime
	end.see(p.CreationTimestamp.Time)
	someEnded, someUndated := false, false
	for c := range p.Containers() {
		end.seeState(c.State)
		end.seeState(c.LastTerminationState)
		switch {
		case !finishedAt(c.State).IsZero():
			someEnded = someEnded || !c.SucceededInit()
		case c.State.Waiting == nil || c.LastTerminationState.Terminated != nil:
			someUndated = true
		}
	}
	if someEnded && !someUndated {
		return end.Time, end.Time
	}
	end.seeOptional(p.Status.StartTime)
	return end.Time, p.AgeStart
}

// finishedAt returns the zero time unless state is an end with a usable time.
func finishedAt(state corev1.ContainerState) time.Time {
	if state.Terminated == nil {
		return time.Time{}
	}
	return Usable(state.Terminated.FinishedAt.Time)
}
