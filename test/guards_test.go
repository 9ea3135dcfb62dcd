package test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	. "podsweep/internal/testkit/testpod"
)

func TestGuardsHoldPodsAgainstANarrowedPreset(t *testing.T) {
	w := newWorld(t)
	w.allow("create pods/eviction")
	w.rules("presets: [{name: awx, labels: team=a, unless: {annotations: audit}}]\n" + liveRules)
	job := func(name string) Pod { return Succeeded(name, 2*day).AWX().Label("team=a") }
	w.seed(
		job("leak"), job("other-team").Label("team=b"), job("exempt").Annotate("audit", "yes"), job("ttl-label").Label("podsweep/ttl=30d"),
		job("told-to-keep").Annotate("argocd.argoproj.io/sync-options", "Validate=false, Prune=false"),
		job("applied").Label("helm.toolkit.fluxcd.io/name=shop"), job("hook").Label("helm.toolkit.fluxcd.io/name=shop").Annotate("helm.sh/hook", "test"),
		job("misspelled").Label("podsweep.io/keep=true"),
		Running("debugged", day).With(func(p *corev1.Pod) {
			p.Status.EphemeralContainerStatuses = []corev1.ContainerStatus{{Name: "shell", State: Up(hour)}}
		}),
	)
	w.sweep(0).
		reports(outcomes{"leak": "deleted", "hook": "deleted", "told-to-keep": "kept", "applied": "kept", "misspelled": "kept", "debugged": "kept"}).
		says("Argo CD is told to keep it", "Flux applies it", "looks like a misspelled podsweep/keep", "debug container shell")
	w.expectLeft("other-team", "exempt", "ttl-label", "told-to-keep", "applied", "misspelled", "debugged")
}
