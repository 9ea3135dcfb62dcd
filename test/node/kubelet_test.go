//go:build node

package node

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"podsweep/internal/testkit/testnode"
	"podsweep/internal/testkit/testpod"
)

func TestAKubeletRestartDuringALogLosesNothing(t *testing.T) {
	// Enough to take the kubelet seconds, but not to make it rotate the file.
	// Lines are long because a slow containerd drops those that it has not read
	// soon after the container's end, and the pipe holds thousands of short ones.
	const lines = 10_000
	var log strings.Builder
	for i := range lines {
		fmt.Fprintf(&log, "%0200d\n", i+1)
	}
	w := newWorld(t)
	w.create(newPod("talkative", script("main", fmt.Sprintf(`awk 'BEGIN {for (i = 1; i <= %d; i++) printf "%%0200d\n", i}'`, lines))))
	pod := w.await("talkative", inPhase(corev1.PodSucceeded))
	w.awaitLog("talkative", "main", fmt.Sprintln(lines))

	finish := w.startSweep(succeeded)
	// More than the manifest means that the log has begun.
	w.check(wait.PollUntilContextTimeout(t.Context(), 5*time.Millisecond, testnode.Patience, true,
		func(context.Context) (bool, error) { return w.archivedBytes() > 20_000, nil }))
	w.check(node.SignalKubelet(t.Context(), "KILL"))
	if w.archivedBytes() >= int64(log.Len()) {
		t.Fatal("the log had ended before the kubelet did, so this proves nothing")
	}
	first := finish()["talkative"]
	t.Logf("%+v", first)

	if first.Outcome != "deleted" {
		w.expectLeft("talkative")
		w.awaitLog("talkative", "main", fmt.Sprintln(lines))
		w.sweepUntilDeleted("talkative", succeeded)
	}
	w.expectArchived(pod, "main.log", log.String())
}

// archivedBytes passes over files that a running sweep has just moved.
func (w *world) archivedBytes() (total int64) {
	_ = filepath.Walk(w.archive, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			total += info.Size()
		}
		return nil
	})
	return total
}

func TestANodeThatStopsAnsweringKeepsOnlyItsOwnPods(t *testing.T) {
	w := newWorld(t)
	w.create(newPod("real", script("main", "echo still here")))
	pod := w.await("real", inPhase(corev1.PodSucceeded))
	w.awaitLog("real", "main", "still here\n")

	w.withKubeletStopped(func() {
		// These are the oldest, and more than there are workers.
		w.seed("behind", 70, func(name string) testpod.Pod {
			return testpod.Succeeded(name, 2*testpod.Day).OnNode(testnode.Name).Label("seeded=true")
		})
		onTheNode := w.left()
		w.seed("elsewhere", 100, func(name string) testpod.Pod { return testpod.Succeeded(name, testpod.Day).OnNode("") })

		verdicts := w.sweep(succeeded, "--timeout", "90s")
		t.Logf("%+v\n%+v", verdicts["behind-0000"], verdicts["real"])
		if left := w.left(); !slices.Equal(left, onTheNode) {
			t.Errorf("want only the node's %d pods, but %d are left: %v", len(onTheNode), len(left), left)
		}

		w.check(w.pods.DeleteCollection(t.Context(), *metav1.NewDeleteOptions(0), metav1.ListOptions{LabelSelector: "seeded"}))
	})
	w.awaitLog("real", "main", "still here\n")
	w.expectOutcome(w.sweep(succeeded), "real", "deleted")
	w.expectArchived(pod, "main.log", "still here\n")
}

func (w *world) withKubeletStopped(do func()) {
	w.Helper()
	w.check(node.SignalKubelet(w.Context(), "STOP"))
	defer func() { w.check(node.SignalKubelet(w.Context(), "CONT")) }()
	do()
}
