package rules

import (
	"iter"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
)

// A container is the status of an init or a regular container. Ephemeral ones
// are left out: how a debugging shell ended says nothing about the work.
type container struct {
	*corev1.ContainerStatus
	init bool
}

func (s *subject) containers() iter.Seq[container] {
	return func(yield func(container) bool) {
		status := &s.pod.Status
		for i := range status.InitContainerStatuses {
			if !yield(container{&status.InitContainerStatuses[i], true}) {
				return
			}
		}
		for i := range status.ContainerStatuses {
			if !yield(container{&status.ContainerStatuses[i], false}) {
				return
			}
		}
	}
}

func (s *subject) regularContainer(name string) (container, bool) {
	for c := range s.containers() {
		if c.Name == name && !c.init {
			return c, true
		}
	}
	return container{}, false
}

// succeededInit is true of an init container that did its job. Every healthy
// pod has those, so they are no symptom.
func (c container) succeededInit() bool {
	return c.init && c.State.Terminated != nil && c.State.Terminated.ExitCode == 0
}

func (c container) String() string {
	switch state := c.State; {
	case state.Terminated != nil:
		return "container " + c.Name + " exited with " + strconv.Itoa(int(state.Terminated.ExitCode))
	case state.Running != nil:
		return "container " + c.Name + " is running"
	default:
		return "container " + c.Name + " is waiting"
	}
}

// endedForGood reports whether c has ended and the kubelet will leave it so.
func (s *subject) endedForGood(c container) bool {
	if c.State.Terminated == nil {
		return false
	}
	if s.finished() || s.terminating() {
		return true
	}
	spec := s.specOf(c)
	if restartRuleFor(c, spec) != "" || s.restartsAllContainers() {
		return false
	}
	policy := s.pod.Spec.RestartPolicy
	if spec.RestartPolicy != nil {
		policy = corev1.RestartPolicy(*spec.RestartPolicy)
		if c.init && policy == corev1.RestartPolicyAlways {
			// A native sidecar is restarted for as long as there is work beside it.
			return s.workOutside(nil).truth == yes
		}
	}
	succeeded := c.State.Terminated.ExitCode == 0
	return policy == corev1.RestartPolicyNever || succeeded && (c.init || policy == corev1.RestartPolicyOnFailure)
}

func (s *subject) specOf(c container) *corev1.Container {
	specs := s.pod.Spec.Containers
	if c.init {
		specs = s.pod.Spec.InitContainers
	}
	for i := range specs {
		if specs[i].Name == c.Name {
			return &specs[i]
		}
	}
	return &corev1.Container{}
}

// restartRuleFor returns the action of the first restart rule that c's exit meets.
func restartRuleFor(c container, spec *corev1.Container) corev1.ContainerRestartRuleAction {
	for _, rule := range spec.RestartPolicyRules {
		if codes := rule.ExitCodes; codes != nil && c.State.Terminated != nil &&
			slices.Contains(codes.Values, c.State.Terminated.ExitCode) == (codes.Operator == corev1.ContainerRestartRuleOnExitCodesOpIn) {
			return rule.Action
		}
	}
	return ""
}

func (s *subject) restartsAllContainers() bool {
	for c := range s.containers() {
		if restartRuleFor(c, s.specOf(c)) == corev1.ContainerRestartRuleActionRestartAllContainers {
			return true
		}
	}
	return s.condition(corev1.AllContainersRestarting).Status == corev1.ConditionTrue
}

// condition returns the pod's condition of this type, or the zero value.
func (s *subject) condition(kind corev1.PodConditionType) corev1.PodCondition {
	for _, c := range s.pod.Status.Conditions {
		if c.Type == kind {
			return c
		}
	}
	return corev1.PodCondition{}
}
