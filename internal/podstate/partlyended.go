package podstate

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const defaultContainerAnnotation = "kubectl.kubernetes.io/default-container"

// sidecarPrefixes begin the names of containers that serve another. Injectors
// may put them first, so that they start before the work.
var sidecarPrefixes = []string{
	"istio-proxy", "linkerd-proxy", "envoy", "consul-dataplane", "daprd", "queue-proxy",
	"cloud-sql-proxy", "cloudsql-proxy", "csql-", "alloydb-auth-proxy", "vault-agent",
	"fluent-bit", "fluentd", "filebeat", "otc-container", "oauth2-proxy", "dind",
}

// PartlyEnded shows if the main container has ended for good while another
// runs. It never shows if the containers run in turn: then the first to end is
// only the first step. The symptom's container is the main one.
func (p *Pod) PartlyEnded() Symptom {
	var s Symptom
	if p.Finished() || !p.someContainerRuns() {
		return s
	}
	if c, ok := p.regularContainer(p.MainContainer()); ok && p.EndedForGood(c) && !p.RunsInTurn() {
		s.see("", c, c.State.Terminated.FinishedAt.Time)
	}
	return s
}

func (p *Pod) someContainerRuns() bool {
	for c := range p.Containers() {
		if c.State.Running != nil {
			return true
		}
	}
	return false
}

// MainContainer returns the name of the container that kubectl's annotation
// names, or else of the first that is not a well-known sidecar, or else "".
func (p *Pod) MainContainer() string {
	named, first := p.Annotations[defaultContainerAnnotation], ""
	for i := range p.Spec.Containers {
		name := p.Spec.Containers[i].Name
		if name == named {
			return name
		}
		if first == "" && !isWellKnownSidecar(name) {
			first = name
		}
	}
	return first
}

func isWellKnownSidecar(name string) bool {
	return strings.Contains(name, "sidecar") ||
		slices.ContainsFunc(sidecarPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// RunsInTurn reports whether two or more of the regular containers are steps.
// The kubelet starts them all at once, so a step that waits shows as running.
func (p *Pod) RunsInTurn() bool {
	steps := 0
	for i := range p.Spec.Containers {
		if isStep(&p.Spec.Containers[i]) {
			steps++
		}
	}
	return steps > 1
}

// isStep knows a step by the name that Tekton or Drone gives it, or by the flag
// that makes it wait for the file that the step before it writes.
func isStep(c *corev1.Container) bool {
	return strings.HasPrefix(c.Name, "step-") || strings.HasPrefix(c.Name, "drone-") || slices.Contains(c.Args, "-wait_file")
}
