package survey

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	. "podsweep/internal/testkit/testpod"
)

func TestStatesThatTakeNoOwner(t *testing.T) {
	const always, onFailure = corev1.RestartPolicyAlways, corev1.RestartPolicyOnFailure
	ofJob := func(pod Pod) Pod { return pod.OwnedBy("batch/v1", "Job", "x") }
	lost := func(pod Pod) Pod { return pod.Label("job-name=x", "controller-uid=u") }
	steps := func(pod Pod) Pod {
		pod.Spec.Containers, pod.Status.ContainerStatuses = nil, nil
		return pod.Container("step-clone", Exited(0, 7*hour)).Container("step-build", Up(8*hour))
	}
	for want, pods := range map[State][]Pod{
		Orphaned: {
			lost(Running("a", hour)), lost(Running("a", 30*day)), lost(Unscheduled("a", day)),
			Running("a", hour).Label("batch.kubernetes.io/job-name=x", "batch.kubernetes.io/controller-uid=u"),
		},
		LongRunning: {Running("a", 7*day).Restarting(always), ofJob(Running("a", 7*day)), ofJob(Running("a", 7*day).Restarting(onFailure))},
		PartlyEnded: {Running("a", 30*day).Container("main", Exited(0, day)).Container("proxy", Up(30*day))},
		Terminating: {lost(Running("a", 30*day)).Terminating(hour)},
		Finished:    {lost(Failed("a", day))},
		"": {
			Running("a", 7*day-minute), Running("a", day).Label("job-name=x"), ofJob(lost(Running("a", day))),
			Running("a", 90*day).Restarting(always).OwnedBy("apps/v1", "ReplicaSet", "x"), Running("a", 90*day).Annotate(corev1.MirrorPodAnnotationKey, "x"),
			Running("a", 30*day).Terminating(minute), Running("a", 30*day).InPhase(corev1.PodUnknown),
			steps(Running("a", 8*hour)).OwnedBy("tekton.dev/v1", "TaskRun", "x"), ofJob(Running("a", day).Container("helper", Exited(0, 7*hour))),
		},
	} {
		for i, pod := range pods {
			var got State
			for _, g := range surveyOf(t, nil, pod).Groups {
				got = g.State
			}
			if got != want {
				t.Errorf("pod %d: got %q, want %q", i, got, want)
			}
		}
	}
}
