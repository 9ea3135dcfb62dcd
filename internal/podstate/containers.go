package podstate

import (
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// A Container is the status of an init or a regular container. Ephemeral ones
// are left out: how a debugging shell ended says nothing about the work.
type Container struct {
	*corev1.ContainerStatus
	Init bool
}

// Containers yields the init containers, and then the regular ones.
func (p *Pod) Containers() iter.Seq[Container] {
	return func(yield func(Container) bool) {
		status := &p.Status
		for i := range status.InitContainerStatuses {
			if !yield(Container{&status.InitContainerStatuses[i], true}) {
				return
			}
		}
		for i := range status.ContainerStatuses {
			if !yield(Container{&status.ContainerStatuses[i], false}) {
				return
			}
		}
	}
}

func (p *Pod) regularContainer(name string) (Container, bool) {
	for c := range p.Containers() {
		if c.Name == name && !c.Init {
			return c, true
		}
	}
	return Container{}, false
}

// SucceededInit is true of an init container that did its job. Every healthy
// pod has those, so they are no symptom.
func (c Container) SucceededInit() bool {
	return c.Init && c.State.Terminated != nil && c.State.Terminated.ExitCode == 0
}

// EndedForGood reports whether c has ended and the kubelet will leave it so.
func (p *Pod) EndedForGood(c Container) bool {
	if c.State.Terminated == nil {
		return false
	}
	if p.Finished() || p.Terminating() {
		return true
	}
	spec := p.specOf(c)
	if restartRuleFor(c, spec) != "" || p.restartsAllContainers() {
		return false
	}
	policy := p.Spec.RestartPolicy
	if spec.RestartPolicy != nil {
		policy = corev1.RestartPolicy(*spec.RestartPolicy)
		if c.Init && policy == corev1.RestartPolicyAlways {
			// A native sidecar is restarted for as long as there is work beside it.
			return p.WorkDone(func(string) bool { return false }).Shows
		}
	}
	succeeded := c.State.Terminated.ExitCode == 0
	return policy == corev1.RestartPolicyNever || succeeded && (c.Init || policy == corev1.RestartPolicyOnFailure)
}

func (p *Pod) specOf(c Container) *corev1.Container {
	specs := p.Spec.Containers
	if c.Init {
		specs = p.Spec.InitContainers
	}
	for i := range specs {
		if specs[i].Name == c.Name {
			return &specs[i]
		}
	}
	return &corev1.Container{}
}

// restartRuleFor returns the action of the first restart rule that c's exit meets.
func restartRuleFor(c Container, spec *corev1.Container) corev1.ContainerRestartRuleAction {
	for _, rule := range spec.RestartPolicyRules {
		if codes := rule.ExitCodes; codes != nil && c.State.Terminated != nil &&
			slices.Contains(codes.Values, c.State.Terminated.ExitCode) == (codes.Operator == corev1.ContainerRestartRuleOnExitCodesOpIn) {
			return rule.Action
		}
	}
	return ""
}

func (p *Pod) restartsAllContainers() bool {
	for c := range p.Containers() {
		if restartRuleFor(c, p.specOf(c)) == corev1.ContainerRestartRuleActionRestartAllContainers {
			return true
		}
	}
	return p.condition(corev1.AllContainersRestarting).Status == corev1.ConditionTrue
}

// DebugContainer returns the name of an ephemeral container that is running. In
// a finished pod nothing runs, whatever its last status said.
func (p *Pod) DebugContainer() (name string, running bool) {
	for i := range p.Status.EphemeralContainerStatuses {
		if c := &p.Status.EphemeralContainerStatuses[i]; c.State.Running != nil && !p.Finished() {
			return c.Name, true
		}
	}
	return "", false
}
