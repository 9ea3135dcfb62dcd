package rules

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	. "podsweep/internal/testkit/testpod"
)

func TestPartlyEndedGoesByTheMainContainer(t *testing.T) {
	const defaultContainer = "kubectl.kubernetes.io/default-container"
	ended, up := Exited(0, 7*hour), Up(day)
	two := func(name, first string, a corev1.ContainerState, second string, b corev1.ContainerState) Pod {
		return Running(name, day).Restarting(corev1.RestartPolicyNever).With(func(p *corev1.Pod) {
			p.Spec.Containers, p.Status.ContainerStatuses = nil, nil
		}).Container(first, a).Container(second, b)
	}
	waitForFiles := func(p *corev1.Pod) {
		for i := range p.Spec.Containers {
			p.Spec.Containers[i].Args = []string{"-wait_file", "/run/previous"}
		}
	}
	expectations{
		Evict: {
			two("first", "work", ended, "helper", up),
			two("behind-a-proxy", "istio-proxy", up, "work", ended),
			two("behind-a-sidecar", "gke-gcsfuse-sidecar", up, "work", ended),
			two("annotated", "wait", up, "main", ended).Annotate(defaultContainer, "main"),
			two("annotation-names-nothing", "work", ended, "helper", up).Annotate(defaultContainer, "other"),
			two("only-step", "step-build", ended, "sidecar-db", up),
		},
		Ignore: {
			two("just-ended", "work", Exited(0, hour), "helper", up),
			two("helper-ended", "work", up, "helper", ended),
			two("proxy-ended", "istio-proxy", ended, "work", up),
			two("annotated-runs", "helper", ended, "work", up).Annotate(defaultContainer, "work"),
			two("steps-by-name", "step-clone", ended, "step-build", up),
			two("steps-by-flag", "clone", ended, "build", up).With(waitForFiles),
			two("drone", "drone-a1", ended, "drone-b2", up),
			two("restarts", "work", ended, "helper", up).Restarting(corev1.RestartPolicyAlways),
			two("nothing-runs", "work", ended, "helper", ended),
			two("only-sidecars", "istio-proxy", ended, "vault-agent", up),
			two("finished-with-a-stale-status", "work", ended, "helper", up).With(func(p *corev1.Pod) { p.Status.Phase = corev1.PodFailed }),
		},
		Block: {two("undated", "work", corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}, "helper", up)},
	}.check(t, load(t, "rules: [{name: r, phase: [Running, Failed], partlyEnded: true, olderThan: 6h}]"))
}

func TestPartlyEndedIsRefusedWhereItWouldMislead(t *testing.T) {
	for conditions, want := range map[string]string{
		"partlyEnded: true":                  "add phase",
		"partlyEnded: false, phase: Running": "write unless",
		"partlyEnded: true, kind: Job":       "no containers",
	} {
		_, err := Load([]Source{{Name: "r.yaml", Data: []byte("rules: [{name: r, olderThan: 1h, " + conditions + "}]")}}, nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", conditions, err, want)
		}
	}
}
