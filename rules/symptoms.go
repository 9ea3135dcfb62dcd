package rules

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// notReadySince dates the symptoms that carry no time of their own.
func (s *subject) notReadySince() time.Time {
	if ready := s.condition(corev1.PodReady); ready.Status != corev1.ConditionTrue {
		return usable(ready.LastTransitionTime.Time)
	}
	return time.Time{}
}

// reasons yields each reason that the pod shows now, with when it began.
func (s *subject) reasons() iter.Seq2[string, time.Time] {
	return func(yield func(string, time.Time) bool) {
		more := true
		offer := func(reason string, since time.Time) {
			more = more && (reason == "" || yield(reason, usable(since)))
		}
		offer(s.pod.Status.Reason, time.Time{})
		for c := range s.containers() {
			if waiting := c.State.Waiting; waiting != nil {
				offer(waiting.Reason, s.notReadySince())
			} else if ended := c.State.Terminated; ended != nil && !c.succeededInit() {
				offer(ended.Reason, ended.FinishedAt.Time)
			}
		}
		for _, c := range s.pod.Status.Conditions {
			offer(c.Reason, c.LastTransitionTime.Time)
		}
	}
}

func readReason(v value, r *rule) test {
	r.reasons = anyOf(v, func(item value) string {
		if strings.HasPrefix(strings.ToLower(item.text), "init:") {
			item.refuse(`can never match; only kubectl adds "Init:", so leave it off: init containers count too`)
			return ""
		}
		return strings.ToLower(item.glob(reasonAlphabet))
	})
	return func(s *subject) finding {
		var hit finding
		var others []string
		for reason, since := range s.reasons() {
			if r.reasons.match(strings.ToLower(reason)) {
				hit.add("reason "+reason, since)
			} else if s.explaining() && !slices.Contains(others, reason) {
				others = append(others, reason)
			}
		}
		return s.orElse(hit, func() string { return cmp.Or(strings.Join(others, ", "), "no reason") })
	}
}

func readExitCode(v value, _ *rule) test {
	codes := anyOf(v, value.integer)
	return func(s *subject) finding {
		var hit finding
		for c := range s.containers() {
			if ended := c.State.Terminated; ended != nil && !c.succeededInit() && slices.Contains(codes, ended.ExitCode) {
				hit.add(c.String(), ended.FinishedAt.Time)
			}
		}
		return s.orElse(hit, s.containerStates)
	}
}

func (s *subject) containerStates() string {
	var states []string
	for c := range s.containers() {
		if c.State.Terminated != nil && !s.endedForGood(c) {
			states = append(states, c.String()+" and will be restarted")
		} else {
			states = append(states, c.String())
		}
	}
	return cmp.Or(strings.Join(states, ", "), "no container status")
}

func readMinRestarts(v value, _ *rule) test {
	least := v.positive()
	return func(s *subject) finding {
		var most int32
		for c := range s.containers() {
			most = max(most, c.RestartCount)
		}
		ready := s.condition(corev1.PodReady).Status == corev1.ConditionTrue
		f := s.cite(most >= least && !ready, func() string {
			if ready {
				return fmt.Sprintf("%d restarts, but Ready", most)
			}
			return fmt.Sprintf("%d restarts", most)
		})
		f.since = s.notReadySince()
		return f
	}
}

func readContainerExited(v value, _ *rule) test {
	names := anyOf(v, func(item value) string {
		return item.checked(validation.IsDNS1123Label, "write a container's exact name, in lower case")
	})
	return func(s *subject) finding {
		var hit finding
		for c := range s.containers() {
			if slices.Contains(names, c.Name) && s.endedForGood(c) {
				hit.add(c.String(), c.State.Terminated.FinishedAt.Time)
			}
		}
		return s.orElse(hit, s.containerStates)
	}
}

func readOnlySidecarsLeft(v value, _ *rule) test {
	sidecars := v.globs(nameAlphabet)
	if slices.Contains(sidecars, "*") {
		v.fail(`onlySidecarsLeft can never match with "*", which makes every container a sidecar; name the sidecars`)
	}
	return func(s *subject) finding {
		return s.orElse(s.workOutside(sidecars), s.containerStates)
	}
}

// workOutside holds if there are regular containers other than the sidecars,
// and all have ended for good. It is dated only if every one of them is.
func (s *subject) workOutside(sidecars globs) finding {
	var done finding
	undated := false
	for i := range s.pod.Spec.Containers {
		name := s.pod.Spec.Containers[i].Name
		if sidecars.match(name) {
			continue
		}
		c, ok := s.regularContainer(name)
		if !ok || !s.endedForGood(c) {
			return finding{}
		}
		done.add(c.String(), c.State.Terminated.FinishedAt.Time)
		undated = undated || usable(c.State.Terminated.FinishedAt.Time).IsZero()
	}
	if undated {
		done.since = time.Time{}
	}
	return done
}

var nodeStateNames = []string{"gone", "notReady"}

func readNode(v value, _ *rule) test {
	states := v.choices(nodeStateNames...)
	return func(s *subject) finding {
		name := s.pod.Spec.NodeName
		if name == "" {
			return s.saw(false, func() string { return "not on a node" })
		}
		answer := s.find(Lookup{APIVersion: "v1", Kind: "Node", Name: name, Node: true})
		state, since := "ready", time.Time{}
		switch {
		case !answer.decided():
			return undecided("node " + name + ": " + answer.Problem)
		case answer.Gone:
			state, since = "gone", s.notReadySince()
		case answer.NotReady:
			state, since = "notReady", usable(answer.NotReadySince)
		}
		f := s.cite(slices.Contains(states, state), func() string { return "node " + name + " is " + state })
		f.since = since
		return f
	}
}
