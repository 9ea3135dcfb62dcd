package rules

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/text"
)

// A Decision is what is to become of a pod.
type Decision uint8

// The decisions.
const (
	// Ignore means that no removing or reporting rule concerns the pod.
	Ignore Decision = iota
	// Keep means that a rule matched, but a guard or a keep rule holds the pod.
	Keep
	// Block means that the pod stays because something is undecided, such as a
	// failed look-up, or because a force rule does not list one of its finalizers.
	Block
	// Report means that a report rule matched, and no rule may remove the pod.
	Report
	// Delete removes a pod that is not running.
	Delete
	// Evict removes a pod that may be running, within its disruption budget.
	Evict
	// Force deletes with grace period 0, and takes the pod's finalizers off.
	Force
)

func (d Decision) String() string {
	return [...]string{"ignore", "keep", "block", "report", "delete", "evict", "force"}[d]
}

// Removes reports whether the decision is to remove the pod.
func (d Decision) Removes() bool { return d >= Delete }

// A Verdict is a decision with its rule and its reason. One from an [Evaluator]
// is final. One from [Set.Judge] is final once it has no Wants, unless a
// [Ranking] keeps the pod.
type Verdict struct {
	Decision     Decision
	Rule, Reason string
	// Since is where the pod's age counts from.
	Since time.Time
	// Wants lists the look-ups that could change the verdict. Make them, and
	// judge again.
	Wants []Lookup
	// Undecided is true if the pod stays only because something is not known.
	Undecided bool
	// UnknownController is the Kind.group of the pod's controller, if one of the
	// user's own rules removes the pod, and neither that rule nor an owner entry
	// names that custom kind. Some controllers then run the work again.
	UnknownController string
	// Protected is true if Rule is a keep rule that has saved the pod from removal.
	Protected bool
	// Warning says that the rules are probably wrong, and Note something worth
	// knowing. Many pods may have the same.
	Warning, Note string
	// WithJob is set for a pod that goes under its Job's rule. Pods is, for a Job,
	// how many pods it has.
	WithJob bool
	Pods    int

	ranks []rankEntry
}

// Judge decides about one pod by the facts that are known. It leaves the
// look-ups and newest to the caller; an [Evaluator] does both.
func (set *Set) Judge(pod *corev1.Pod, facts Facts, now time.Time) Verdict {
	j := set.newEvaluation(pod, facts, now).judge()
	v := j.verdict()
	v.Wants, v.ranks = j.wants, j.ranks
	return v
}

// A conclusion is a verdict whose reason is still data. It does not refer to
// the pod. The zero value ignores the pod.
type conclusion struct {
	decision               Decision
	undecided              bool
	protected, restartsJob bool
	warning                detail
	rule                   *rule
	since                  time.Time
	grounds                detail
	unknownController      *metav1.OwnerReference
}

func (c conclusion) verdict() Verdict {
	if c.decision == Ignore {
		return Verdict{}
	}
	v := Verdict{Decision: c.decision, Rule: c.rule.name, Reason: text.Clip(c.grounds.String(), maxReasonBytes), Since: c.since, Undecided: c.undecided, Protected: c.protected}
	if c.warning != nil {
		v.Warning = c.warning.String()
	}
	if c.restartsJob {
		v.Note = "the rule " + c.rule.name + " evicts running pods of Jobs, and a Job that has not finished then starts the work again or fails; " +
			"to leave those, add owner: finished, and to stop a Job, set its activeDeadlineSeconds"
	}
	if c.unknownController != nil {
		v.UnknownController = text.Clip(kindOf(c.unknownController), maxReasonBytes)
	}
	return v
}
