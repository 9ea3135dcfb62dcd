package podstate_test

import (
	"testing"
	"time"

	"podsweep/internal/podstate"
	. "podsweep/internal/testkit/testpod"
)

// The tests of package rules cover ages and restarts, through the conditions.

func TestTheLatestPlaceDescribesASymptom(t *testing.T) {
	pod := podstate.Of(Running("x", Day).Restarting("Never").
		Container("main", Exited(1, 3*time.Hour)).Container("upload", Exited(2, time.Hour)).Container("proxy", Up(Day)).Pod)
	for name, s := range map[string]podstate.Symptom{
		"HasExited": pod.HasExited(func(podstate.Container) bool { return true }),
		"WorkDone":  pod.WorkDone(func(name string) bool { return name == "proxy" }),
	} {
		if !s.Shows || s.Container.Name != "upload" || !s.Since.Equal(Ago(time.Hour).Time) {
			t.Errorf("%s: got %+v", name, s)
		}
	}
	if s := pod.WorkDone(func(string) bool { return false }); s.Shows {
		t.Errorf("the work is done while proxy runs: %+v", s)
	}
}

func TestAWaitingReasonDatesFromWhenThePodStoppedBeingReady(t *testing.T) {
	pod := podstate.Of(Running("x", Day).Container("main", Waiting("CrashLoopBackOff")).NotReady(time.Hour).Pod)
	s := pod.HasReason(func(reason string) bool { return reason == pod.WaitingReason() })
	if s.Reason != "CrashLoopBackOff" || !s.Since.Equal(Ago(time.Hour).Time) {
		t.Errorf("got %+v", s)
	}
}
