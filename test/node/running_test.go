//go:build node

package node

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"podsweep/internal/testkit/testnode"
)

// untilTerminated runs until SIGTERM. The comment marks it in the machine's
// list of processes.
func (w *world) untilTerminated(container, mark string) corev1.Container {
	return script(container, fmt.Sprintf("trap 'exit 42' TERM; echo started; sleep 1d & wait # %s/%s", w.namespace, mark))
}

func (w *world) hasProcess(mark string) bool {
	w.Helper()
	return strings.Contains(w.shell("cat /proc/[0-9]*/cmdline || true"), w.namespace+"/"+mark)
}

// awaitEnd returns the last state of a pod, once the kubelet has let it go.
func (w *world) awaitEnd(pod *corev1.Pod) *corev1.Pod {
	w.Helper()
	changes, err := w.pods.Watch(w.Context(), metav1.ListOptions{
		FieldSelector: "metadata.name=" + pod.Name, ResourceVersion: pod.ResourceVersion, TimeoutSeconds: new(int64(testnode.Patience.Seconds())),
	})
	w.check(err)
	defer changes.Stop()
	for change := range changes.ResultChan() {
		if last, isPod := change.Object.(*corev1.Pod); isPod && change.Type == watch.Deleted {
			return last
		}
	}
	w.Fatalf("%s has not gone", pod.Name)
	return nil
}

func TestAnEvictionEndsTheContainer(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.create(newPod("forgotten", w.untilTerminated("main", "forgotten")))
	pod := w.await("forgotten", inPhase(corev1.PodRunning))
	w.awaitLog("forgotten", "main", "started\n")
	const rules = "rules: [{name: forgotten, phase: Running, olderThan: 0s}]"

	w.expectOutcome(w.sweep(rules, "--dry-run"), "forgotten", "would-delete")
	w.expectLeft("forgotten")
	if !w.hasProcess("forgotten") {
		t.Fatal("the process is missing after a dry run")
	}

	w.expectOutcome(w.sweep(rules), "forgotten", "deleted")
	w.expectArchived(pod, "main.log", "started\n")
	last := w.awaitEnd(pod).Status
	if !slices.ContainsFunc(last.Conditions, func(c corev1.PodCondition) bool { return c.Reason == "EvictionByEvictionAPI" }) {
		t.Errorf("the pod was not evicted: %v", last.Conditions)
	}
	if ended := last.ContainerStatuses[0].State.Terminated; ended == nil || ended.ExitCode != 42 {
		t.Errorf("the container did not get to handle SIGTERM: %v", ended)
	}
	if w.hasProcess("forgotten") {
		t.Error("the process has outlived its pod")
	}
}

func TestAStuckSidecarGoesAndOneBesideWorkStays(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.create(
		newPod("stuck", script("main", "echo finished"), w.untilTerminated("istio-proxy", "stuck")),
		newPod("working", w.untilTerminated("main", "work"), w.untilTerminated("istio-proxy", "proxy")),
	)
	w.await("working", inPhase(corev1.PodRunning))
	stuck := w.await("stuck", func(pod *corev1.Pod) bool {
		return pod.Status.Phase == corev1.PodRunning &&
			slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.State.Terminated != nil })
	})
	w.awaitLog("stuck", "istio-proxy", "started\n")

	w.sweep("presets: [stuck-sidecars]")
	w.expectLeft("stuck", "working")

	w.sweepUntilDeleted("stuck", "presets: [{name: stuck-sidecars, olderThan: 1s}]")
	w.expectArchived(stuck, "main.log", "finished\n")
	w.expectArchived(stuck, "istio-proxy.log", "started\n")
	w.awaitEnd(stuck)
	w.expectLeft("working")
	if stuck, work := w.hasProcess("stuck"), w.hasProcess("work"); stuck || !work {
		t.Errorf("the stuck sidecar runs: %t; the other pod's work runs: %t", stuck, work)
	}
}

func TestTheRecipeRemovesACrashLoop(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "crash"}}, Spec: newPod("", script("main", "echo crashed; exit 1")).Spec}
	template.Spec.RestartPolicy = corev1.RestartPolicyAlways
	_, err := node.Client.AppsV1().ReplicaSets(w.namespace).Create(t.Context(), &appsv1.ReplicaSet{
		ObjectMeta: metav1.ObjectMeta{Name: "crash"},
		Spec:       appsv1.ReplicaSetSpec{Selector: &metav1.LabelSelector{MatchLabels: template.Labels}, Template: template},
	}, metav1.CreateOptions{})
	w.check(err)
	defer w.kubectl("scale", "replicaset", "crash", "--replicas=0")
	w.awaitCount(1)
	pod := w.await(w.left()[0], func(pod *corev1.Pod) bool {
		return pod.Status.Phase == corev1.PodRunning && pod.Status.ContainerStatuses[0].RestartCount >= 2
	})

	recipe := w.recipe("Crash loops")
	w.sweep(recipe)
	w.expectLeft(pod.Name)

	// The recipe's own figures take a day to reach.
	w.sweepUntilDeleted(pod.Name, strings.NewReplacer("minRestarts: 50", "minRestarts: 2", "olderThan: 1d", "olderThan: 1s").Replace(recipe))
	w.expectArchived(pod, "main.log", "crashed\n")
	w.awaitEnd(pod)
}

func (w *world) awaitCount(count int) {
	w.Helper()
	w.eventually(func() error {
		if left := w.left(); len(left) != count {
			return fmt.Errorf("there are %v, want %d pods", left, count)
		}
		return nil
	})
}

// sweepUntilDeleted is for a pod that one run may miss, because it is not due
// yet or because the kubelet has just changed it.
func (w *world) sweepUntilDeleted(pod, rules string) {
	w.Helper()
	w.eventually(func() error {
		got := w.sweep(rules)[pod]
		if got.Outcome == "deleted" {
			return nil
		}
		if got.Outcome != "" {
			w.Logf("%+v", got)
		}
		return fmt.Errorf("%s is not deleted: %+v", pod, got)
	})
}

// recipe returns the rules file under a heading of docs/write-rules.md.
func (w *world) recipe(heading string) string {
	w.Helper()
	page, err := os.ReadFile(filepath.Join(repository, "docs", "write-rules.md"))
	w.check(err)
	_, section, _ := strings.Cut(string(page), "\n### "+heading+"\n")
	_, block, _ := strings.Cut(section, "```yaml\n")
	rules, _, found := strings.Cut(block, "```")
	if !found {
		w.Fatalf("there is no recipe %q", heading)
	}
	return rules
}
