package rules

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	. "podsweep/internal/testkit/testpod"
)

func TestALateWritePushesNoPodOutOfTheNewest(t *testing.T) {
	set := load(t, fileOf("name: all, olderThan: 1h", "name: k, action: keep, newest: 3"))
	noEnd := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 137, Reason: "ContainerStatusUnknown"}}
	shapes := map[string]func(string, time.Duration) Pod{
		"failed":   Failed,
		"rejected": func(name string, ago time.Duration) Pod { return Rejected(name, "OutOfcpu", ago) },
		"evicted":  func(name string, ago time.Duration) Pod { return Failed(name, ago).Container("main", noEnd) },
	}
	writes := map[string]func(Pod){
		"managed fields":  func(p Pod) { p.ManagedFields = Rejected("", "", 2*hour).ManagedFields },
		"debug container": func(p Pod) { p.With(debugged(Exited(0, 2*hour))) },
		"conditions": func(p Pod) {
			p.NotReady(2*hour).Condition("PodScheduled", "True", "", 2*hour).Condition("PodReadyToStartContainers", "False", "", 2*hour)
		},
	}
	for shape, build := range shapes {
		for name, write := range writes {
			t.Run(shape+"/"+name, func(t *testing.T) {
				want := expectations{Delete: {build("untouched", 40*day)}}
				// A pod with no recorded end may really have ended at the write.
				written := map[bool]Decision{true: Delete, false: Keep}[shape == "failed"]
				for i := range time.Duration(3) {
					old := build(fmt.Sprint("old-", i), (30+i)*day)
					write(old)
					want[written] = append(want[written], old)
					want[Keep] = append(want[Keep], build(fmt.Sprint("recent-", i), (2+i)*day))
				}
				want.check(t, set)
			})
		}
	}
	longLived := Failed("just-evicted", day).Container("main", noEnd)
	longLived.CreationTimestamp, longLived.Status.StartTime = Ago(90*day), new(Ago(90*day))
	expectations{Keep: {longLived, Failed("a", 2*day), Failed("b", 3*day), Failed("c", 4*day)}, Delete: {Failed("d", 5*day)}}.check(t, set)
}
