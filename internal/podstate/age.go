package podstate

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Usable returns the zero time for the 1970 that runtimes write when they do
// not know a time. Such a time would make any pod look very old.
func Usable(t time.Time) time.Time {
	if t.Unix() < 366*24*60*60 {
		return time.Time{}
	}
	return t
}

// A latestTime is the latest usable time seen so far.
type latestTime struct{ time.Time }

func (l *latestTime) see(t time.Time) {
	if t = Usable(t); t.After(l.Time) {
		l.Time = t
	}
}

func (l *latestTime) seeOptional(t *metav1.Time) {
	if t != nil {
		l.see(t.Time)
	}
}

// ageStart returns when the pod's work ended or last made progress. It is
// never before the pod's creation, whatever a node's clock said.
func ageStart(pod *corev1.Pod, phase Phases) time.Time {
	var end latestTime
	end.see(pod.CreationTimestamp.Time)
	status := &pod.Status
	switch {
	case pod.DeletionTimestamp != nil && !Usable(pod.DeletionTimestamp.Time).IsZero():
		end.see(pod.DeletionTimestamp.Time)
	case phase == Pending:
		end.seeConditions(status)
		for i := range status.InitContainerStatuses {
			if c := (Container{&status.InitContainerStatuses[i], true}); c.SucceededInit() {
				end.see(c.State.Terminated.FinishedAt.Time)
			}
		}
		// One container may do its work while another never starts.
		for i := range status.ContainerStatuses {
			end.seeState(status.ContainerStatuses[i].State)
		}
	case phase&MayBeRunning != 0 && status.StartTime != nil && !Usable(status.StartTime.Time).IsZero():
		end.see(status.StartTime.Time)
	default:
		end.seeEverything(pod)
	}
	return end.Time
}

func (l *latestTime) seeConditions(status *corev1.PodStatus) {
	for i := range status.Conditions {
		l.see(status.Conditions[i].LastTransitionTime.Time)
	}
}

func (l *latestTime) seeEverything(pod *corev1.Pod) {
	status := &pod.Status
	l.seeOptional(status.StartTime)
	l.seeConditions(status)
	for _, statuses := range [][]corev1.ContainerStatus{status.InitContainerStatuses, status.ContainerStatuses, status.EphemeralContainerStatuses} {
		for i := range statuses {
			l.seeState(statuses[i].State)
			l.seeState(statuses[i].LastTerminationState)
		}
	}
	// A pod that the kubelet rejected records its end nowhere else.
	for i := range pod.ManagedFields {
		if entry := &pod.ManagedFields[i]; entry.Subresource == "status" {
			l.seeOptional(entry.Time)
		}
	}
}

func (l *latestTime) seeState(state corev1.ContainerState) {
	if state.Running != nil {
		l.see(state.Running.StartedAt.Time)
	}
	if state.Terminated != nil {
		l.see(state.Terminated.StartedAt.Time)
		l.see(state.Terminated.FinishedAt.Time)
	}
}
