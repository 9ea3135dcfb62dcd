package rules

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	. "podsweep/internal/testkit/testpod"
)

func TestAge(t *testing.T) {
	stamped := func(at time.Time) func(*corev1.Pod) {
		return func(p *corev1.Pod) {
			p.CreationTimestamp, p.Status.StartTime, p.Status.Conditions = Ago(minute), new(metav1.NewTime(at)), nil
			p.Status.ContainerStatuses[0].State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{FinishedAt: metav1.NewTime(at)}}
		}
	}
	timeless := func(at time.Time) func(*corev1.Pod) {
		return func(p *corev1.Pod) {
			p.CreationTimestamp, p.Status = metav1.NewTime(at), corev1.PodStatus{Phase: p.Status.Phase}
		}
	}
	runScenarios(t, map[string]scenario{
		"finished": {only("olderThan: 1h"), expectations{
			Delete: {Succeeded("exactly", hour), Rejected("by-status-write", "Evicted", 2*hour), Failed("by-creation", 0).With(timeless(Ago(day).Time))},
			Ignore: {
				Succeeded("just-short", hour-time.Second), Succeeded("long-job", minute), Rejected("just-rejected", "Evicted", minute),
				Succeeded("late-sidecar", day).NativeSidecar("mesh", Exited(0, minute)),
				Failed("late-start", day).Container("side", Up(minute)),
				Succeeded("late-condition", day).Condition("DisruptionTarget", "True", "", minute),
				Succeeded("future", day).Container("main", Exited(0, -day)),
				Succeeded("zero", day).With(stamped(time.Time{})), Succeeded("epoch", day).With(stamped(time.Unix(0, 0))),
				Succeeded("debugged", day).With(func(p *corev1.Pod) {
					p.Status.EphemeralContainerStatuses = []corev1.ContainerStatus{{State: Exited(0, minute)}}
				}),
			},
			Block: {Failed("no-time", 0).With(timeless(time.Time{})), Failed("only-1970", 0).With(timeless(time.Unix(1, 0)))},
		}},
		"live": {only("phase: [Pending, Running], olderThan: 1h"), expectations{
			Delete: {Pending("failed-init", "PodInitializing", day).Init("setup", Exited(1, minute))},
			Evict:  {Running("flapping", day).NotReady(minute), Running("no-start", day).With(func(p *corev1.Pod) { p.Status.StartTime = nil })},
			Ignore: {
				Pending("just-scheduled", "ContainerCreating", day).Condition("PodScheduled", "True", "", minute),
				Pending("just-initialised", "PodInitializing", day).Init("setup", Exited(0, minute)),
				Pending("work-just-ended", "ImagePullBackOff", day).Container("work", Exited(0, minute)),
				Running("queued-long", minute).With(func(p *corev1.Pod) { p.CreationTimestamp = Ago(day) }),
				Running("epoch", day).With(stamped(time.Unix(0, 0))), Running("node-clock-behind", day).With(stamped(Ago(day).Time)),
			},
		}},
		"ageFrom": {only("olderThan: 1d, ageFrom: created"), expectations{Delete: {Succeeded("long-job", minute)}}},
		"terminating": {only("action: force, phase: [Running, Failed], terminating: true, olderThan: 1h"), expectations{
			Force:  {Running("stuck", day).Terminating(2 * hour), Failed("ended-later", minute).Terminating(2 * hour)},
			Ignore: {Running("in-grace", day).Terminating(-minute), Failed("just-marked", day).Terminating(minute), Running("live", day)},
		}},
		"terminating on a lost node": {only("action: force, phase: Running, terminating: true, node: gone, olderThan: 1h"), expectations{
			Force: {Running("never-unready", day).OnNode("gone").Terminating(2 * hour)},
		}},
	})
}

func TestTimeToLive(t *testing.T) {
	ttl := func(p Pod, value string) Pod { return p.Annotate("podsweep/ttl", value) }
	runScenarios(t, map[string]scenario{
		"replaces olderThan": {only("phase: [Succeeded, Running], olderThan: 1d, labels: '!other'"), expectations{
			Delete: {ttl(Succeeded("shorter", hour), "10m")},
			Evict:  {ttl(Running("live-past-both", 3*day), "2d")},
			Ignore: {
				ttl(Succeeded("longer", 2*day), "1w"), ttl(Succeeded("selects-nothing", day), "0s").Label("other="),
				ttl(Running("live-shorter", hour), "10m"), ttl(Running("live-longer", 2*day), "1w"),
			},
			Keep: {ttl(Succeeded("bare-number", 2*day), "3600"), ttl(Succeeded("empty", 2*day), ""), ttl(Succeeded("negative", 2*day), "-1h")},
		}},
		"shortens a live pod's life if the rule selects on it": {only("phase: Running, olderThan: 1d, annotations: podsweep/ttl"), expectations{
			Evict: {ttl(Running("invited", hour), "10m")},
		}},
		"is for delete rules only": {
			[]string{"name: f, action: force, olderThan: 1d", "name: r, action: report, olderThan: 1d"},
			expectations{Ignore: {ttl(Succeeded("x", hour), "0s")}},
		},
	})
}
