//go:build node

package node

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"podsweep/internal/testkit/testnode"
	"podsweep/internal/testkit/testpod"
	"podsweep/internal/testkit/testtool"
)

const (
	repository = "../.."
	// succeeded is a rules file.
	succeeded = "rules: [{name: succeeded, phase: Succeeded, olderThan: 0s}]"
)

// A world is one test's namespace and directory.
type world struct {
	*testing.T
	namespace string
	pods      typedcorev1.PodInterface
	dir       string
	// archive is where sweep saves, outside the machine.
	archive string
}

func newWorld(t *testing.T) *world {
	w := &world{T: t, namespace: "test-" + rand.String(8), dir: t.TempDir(), archive: t.TempDir()}
	w.pods = node.Client.CoreV1().Pods(w.namespace)
	w.check(node.CreateNamespace(t.Context(), w.namespace, nil))
	w.eventually(func() error {
		_, err := node.Client.CoreV1().ServiceAccounts(w.namespace).Get(t.Context(), "default", metav1.GetOptions{})
		return err
	})
	return w
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) eventually(check func() error) {
	w.Helper()
	w.check(testnode.Eventually(w.Context(), check))
}

func (w *world) write(name, content string) {
	w.Helper()
	w.check(os.WriteFile(filepath.Join(w.dir, name), []byte(content), 0o600))
}

// shell runs a script in the emulated machine.
func (w *world) shell(script string) string {
	w.Helper()
	output, err := node.Shell(w.Context(), script)
	w.check(err)
	return output
}

func (w *world) kubectl(args ...string) string {
	w.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(w.Context(), node.Kubectl, append([]string{"-n", w.namespace}, args...)...)
	command.Dir, command.Env, command.Stderr = w.dir, testtool.CleanEnvironment(w.dir, "KUBECONFIG="+node.Kubeconfig), &stderr
	output, err := command.Output()
	if err != nil {
		w.Fatalf("kubectl %v: %v: %s", args, err, &stderr)
	}
	return string(output)
}

func script(name, commands string) corev1.Container {
	return corev1.Container{Name: name, Image: testnode.Busybox, Command: []string{"sh", "-c", commands}}
}

// newPod returns a pod that runs its containers once.
func newPod(name string, containers ...corev1.Container) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.PodSpec{
		Containers: containers, RestartPolicy: corev1.RestartPolicyNever, AutomountServiceAccountToken: new(false),
	}}
}

func (w *world) create(pods ...*corev1.Pod) {
	w.Helper()
	for _, pod := range pods {
		_, err := w.pods.Create(w.Context(), pod, metav1.CreateOptions{})
		w.check(err)
	}
}

// seed stores count pods that never ran, named PREFIX-0000 and so on.
func (w *world) seed(prefix string, count int, build func(name string) testpod.Pod) {
	w.Helper()
	pods := make([]testpod.Pod, count)
	for i := range pods {
		pods[i] = build(fmt.Sprintf("%s-%04d", prefix, i)).In(w.namespace)
	}
	// etcd takes no more than 1.5 MiB at once.
	for batch := range slices.Chunk(pods, 8) {
		w.check(node.Seed(w.Context(), slices.Values(batch)))
	}
}

// await returns the pod once it is as wanted.
func (w *world) await(name string, wanted func(*corev1.Pod) bool) (pod *corev1.Pod) {
	w.Helper()
	w.eventually(func() (err error) {
		if pod, err = w.pods.Get(w.Context(), name, metav1.GetOptions{}); err == nil && !wanted(pod) {
			err = fmt.Errorf("%s is still %s", name, &pod.Status)
		}
		return err
	})
	return pod
}

func inPhase(phases ...corev1.PodPhase) func(*corev1.Pod) bool {
	return func(pod *corev1.Pod) bool { return slices.Contains(phases, pod.Status.Phase) }
}

// awaitLog waits until the kubelet serves a log that ends with this text.
func (w *world) awaitLog(pod, container, end string) {
	w.Helper()
	w.eventually(func() error {
		log, err := w.pods.GetLogs(pod, &corev1.PodLogOptions{Container: container, TailLines: new(int64(1))}).DoRaw(w.Context())
		if err == nil && !strings.HasSuffix(string(log), end) {
			err = fmt.Errorf("the log of %s ends with %q", pod, log)
		}
		return err
	})
}

// left returns the names of the pods that are not marked for deletion, in
// order, without podsweep's own.
func (w *world) left() (names []string) {
	w.Helper()
	list, err := w.pods.List(w.Context(), metav1.ListOptions{LabelSelector: "app.kubernetes.io/name!=podsweep"})
	w.check(err)
	for _, pod := range list.Items {
		if pod.DeletionTimestamp == nil {
			names = append(names, pod.Name)
		}
	}
	return names
}

func (w *world) expectLeft(want ...string) {
	w.Helper()
	if got := w.left(); !slices.Equal(got, want) {
		w.Fatalf("left: %v, want %v", got, want)
	}
}

// A verdict is a pod in the JSON report.
type verdict struct{ Name, Outcome, Reason string }

// sweep runs podsweep outside the machine, which is much faster, with the
// archive on. It returns the verdicts by name, also of a run that failed.
func (w *world) sweep(rules string, flags ...string) map[string]verdict {
	w.Helper()
	return w.startSweep(rules, flags...)()
}

// startSweep is sweep in the background. Its result waits for the end.
func (w *world) startSweep(rules string, flags ...string) func() map[string]verdict {
	w.Helper()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(w.Context(), node.Binary,
		append([]string{"run", "-n", w.namespace, "-f", "-", "-o", "json", "--archive-dir", w.archive}, flags...)...)
	command.Env = testtool.CleanEnvironment(w.dir, "KUBECONFIG="+node.Kubeconfig)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(rules), &stdout, &stderr
	w.check(command.Start())
	return func() map[string]verdict {
		w.Helper()
		var report struct{ Pods []verdict }
		if ended, err := command.Wait(), json.Unmarshal(stdout.Bytes(), &report); err != nil {
			w.Fatalf("%v\n%s", errors.Join(ended, err), &stderr)
		}
		verdicts := map[string]verdict{}
		for _, pod := range report.Pods {
			verdicts[pod.Name] = pod
		}
		return verdicts
	}
}

func (w *world) expectOutcome(verdicts map[string]verdict, pod, want string) {
	w.Helper()
	if got := verdicts[pod]; got.Outcome != want {
		w.Fatalf("%s: %+v, want %s", pod, got, want)
	}
}

// entry is a pod's directory in an archive.
func entry(pod *corev1.Pod) string {
	return filepath.Join(pod.Namespace, pod.Name+"-"+string(pod.UID))
}

// expectArchived checks a file that sweep has saved.
func (w *world) expectArchived(pod *corev1.Pod, file, want string) {
	w.Helper()
	got, err := os.ReadFile(filepath.Join(w.archive, entry(pod), file))
	if err != nil {
		index, _ := os.ReadFile(filepath.Join(w.archive, entry(pod), "archive.json"))
		w.Fatalf("%v\n%s", err, index)
	}
	if string(got) != want {
		w.Errorf("%s of %s has %d bytes, want %d, and ends with %q", file, pod.Name, len(got), len(want), got[max(0, len(got)-200):])
	}
}
