package rules

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/text"
)

const (
	keepMark           = "podsweep/keep"
	argoCompletedLabel = "workflows.argoproj.io/completed"
)

// A guard holds pods back whatever the rules say.
type guard struct {
	name string
	// stops is the one action that the guard applies to; "" means both.
	stops action
	// holds returns why the pod must stay, or "".
	holds func(*subject) string
}

var guards = []guard{
	{"mirror pod", "", mirrorPod},
	{"own pod", "", ownPod},
	{"keep mark", "", markedKeep},
	{"unreadable ttl", "", unreadableTTL},
	{"live StatefulSet pod", actionForce, liveStatefulSetPod},
	{"terminating", actionDelete, alreadyTerminating},
	{"finalizer", actionDelete, finishedWithFinalizer},
	{"scheduling gate", actionDelete, schedulingGate},
	{"unread Argo result", actionDelete, unreadArgoResult},
	{"job that would run again", actionDelete, jobWouldRunAgain},
}

// guarded returns why the pod may not be removed by this action, or "".
func (s *subject) guarded(by action) string {
	for _, g := range guards {
		if g.stops != "" && g.stops != by {
			continue
		}
		if reason := g.holds(s); reason != "" {
			return reason
		}
	}
	return ""
}

func reasonIf(holds bool, reason string) string {
	if holds {
		return reason
	}
	return ""
}

func mirrorPod(s *subject) string {
	_, mirror := s.pod.Annotations[corev1.MirrorPodAnnotationKey]
	return reasonIf(mirror, "a mirror pod, which only its kubelet can remove")
}

func ownPod(s *subject) string {
	self := s.facts.Self
	own := self.Name != "" && self.Name == s.pod.Name && (self.Namespace == "" || self.Namespace == s.pod.Namespace)
	return reasonIf(own, "podsweep's own pod")
}

func markedKeep(s *subject) string {
	for _, marks := range []map[string]string{s.pod.Labels, s.pod.Annotations} {
		mark, marked := marks[keepMark]
		if !marked || mark == "false" {
			continue
		}
		day, err := time.Parse(time.DateOnly, mark)
		if err != nil {
			return "marked " + keepMark + "=" + text.Clip(mark, 80)
		}
		if end := day.AddDate(0, 0, 1); s.now.Before(end) {
			s.watch(end)
			return "marked " + keepMark + " until the end of " + mark + " UTC"
		}
	}
	return ""
}

func unreadableTTL(s *subject) string {
	if s.ttlError == nil {
		return ""
	}
	return "its " + ttlAnnotation + " cannot be read: " + s.ttlError.Error()
}

func liveStatefulSetPod(s *subject) string {
	live := !s.finished() && s.ownedBy(ownerKind{kind: "statefulset", anyGroup: true})
	return reasonIf(live, "a StatefulSet's unfinished pod: forcing it could leave two pods with one identity")
}

func alreadyTerminating(s *subject) string {
	return reasonIf(s.terminating(), "already terminating")
}

func finishedWithFinalizer(s *subject) string {
	if !s.finished() || len(s.pod.Finalizers) == 0 {
		return ""
	}
	return "a controller still needs it: finalizer " + strings.Join(s.pod.Finalizers, ", ")
}

func schedulingGate(s *subject) string {
	if len(s.pod.Spec.SchedulingGates) == 0 {
		return ""
	}
	return "queued behind the scheduling gate " + s.pod.Spec.SchedulingGates[0].Name
}

func unreadArgoResult(s *subject) string {
	unread := s.phase != phasePending && s.pod.Labels[argoCompletedLabel] != "true" &&
		s.ownedBy(ownerKind{kind: "workflow", group: "argoproj.io"})
	return reasonIf(unread, "its Argo Workflow has not read the result: "+argoCompletedLabel+" is not true")
}

func jobWouldRunAgain(s *subject) string {
	i := slices.IndexFunc(s.pod.OwnerReferences, func(ref metav1.OwnerReference) bool {
		group := groupOf(ref)
		return (group == "batch.volcano.sh" || group == "kubeflow.org") &&
			strings.HasSuffix(strings.ToLower(ref.Kind), "job") && (ref.Controller == nil || *ref.Controller)
	})
	if i < 0 {
		return ""
	}
	return "its " + ownerName(s.pod.OwnerReferences[i]) + " would run the work again"
}
