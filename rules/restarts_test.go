package rules

import (
	"math"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	. "podsweep/internal/testkit/testpod"
)

func TestASymptomIsNoOlderThanTheRestartsAllow(t *testing.T) {
	// Each pod has been unready for 30 days, and its last run ended 10 seconds ago.
	unready := func(name string, state corev1.ContainerState, restarts int32, run time.Duration) Pod {
		pod := Running(name, 30*day).Restarting("Always").NotReady(30*day).Container("main", state).Restarts(restarts)
		last := Exited(1, 10*time.Second)
		last.Terminated.StartedAt = Ago(10*time.Second + run)
		pod.Status.ContainerStatuses[0].LastTerminationState = last
		return pod
	}
	backOff := Waiting("CrashLoopBackOff")
	twoLoops := unready("long-loop-beside-a-new-one", backOff, 8000, minute)
	twoLoops.Status.ContainerStatuses = append(twoLoops.Status.ContainerStatuses, unready("", backOff, 1, minute).Status.ContainerStatuses...)
	runScenarios(t, map[string]scenario{
		"waiting reason": {only("phase: Running, reason: ['*BackOff', RunContainerError], olderThan: 1d"), expectations{
			Ignore: {
				unready("first-crash", backOff, 0, 30*day), unready("crashed-long-ago-too", backOff, 500, 20*day), unready("young-loop", backOff, 6, time.Second),
				unready("image-just-lost", Waiting("ImagePullBackOff"), 500, minute), unready("just-unready", backOff, 8000, minute).NotReady(hour),
			},
			Evict: {
				unready("loop-of-a-day", backOff, 280, time.Second), unready("slow-loop", backOff, 100, 9*minute), twoLoops,
				unready("cannot-start", Waiting("RunContainerError"), 8000, 0), unready("absurd", backOff, math.MaxInt32, minute),
			},
			Block: {unready("ready", backOff, 8000, minute).Condition("Ready", "True", "", 30*day)},
		}},
		"minRestarts": {only("phase: Running, minRestarts: 5, olderThan: 1d"), expectations{
			Ignore: {unready("just-reached", Up(time.Second), 5, 20*day), unready("young-loop", backOff, 9, time.Second)},
			Evict:  {unready("loop", backOff, 300, time.Second), unready("between-crashes", Up(time.Second), 300, minute), unready("hourly", Up(time.Second), 40, hour)},
		}},
	})
}
