package rules

import (
	"cmp"
	"container/heap"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
)

func readNewest(v value, r *rule) test {
	r.newest = int(v.positive())
	return func(s *subject) finding {
		since, doubt := s.since(r)
		if doubt == "" && since.After(s.now) {
			// Such a pod would outrank the real newest until its time comes.
			doubt = "its age counts from a time that is still to come"
		}
		if doubt != "" {
			return undecided(doubt)
		}
		return s.saw(true, func() string { return "ranked by " + since.UTC().Format(time.RFC3339) })
	}
}

func readGroupBy(v value, r *rule) test {
	r.groupBy = v.checked(validation.IsQualifiedName, "write owner, or the key of a label")
	if r.groupBy != "owner" && strings.EqualFold(r.groupBy, "owner") || r.groupBy == "namespace" {
		v.refuse("would be read as a label's key; write owner in lower case, or leave groupBy out to count by namespace alone")
	}
	return func(s *subject) finding {
		if r.groupBy == "owner" {
			return s.saw(len(s.pod.OwnerReferences) > 0, s.ownerNames)
		}
		value, labelled := s.pod.Labels[r.groupBy]
		return s.saw(labelled, func() string {
			if labelled {
				return r.groupBy + "=" + value
			}
			return "no " + r.groupBy
		})
	}
}

// group returns what the pod is ranked within, for a rule that it matches.
func (s *subject) group(r *rule) string {
	if r.groupBy != "owner" {
		return s.pod.Labels[r.groupBy]
	}
	ref := cmp.Or(metav1.GetControllerOfNoCopy(s.pod), &s.pod.OwnerReferences[0])
	return cmp.Or(string(ref.UID), ownerName(*ref))
}

// A place is a pod's claim to be among the newest under one rule.
type place struct {
	rule  *rule
	group string
	since time.Time
	// namesPod is false if an earlier keep rule holds the pod anyway.
	namesPod bool
}

// A Ranking finds the pods that newest keeps. It remembers only the leaders of
// each group. The zero value is ready to use.
type Ranking struct {
	groups map[groupKey]*leaders
}

type groupKey struct {
	rule             *rule
	namespace, group string
}

type contender struct {
	name     string
	since    int64
	namesPod bool
	waiting  *waitingVerdict
}

type waitingVerdict struct {
	verdict Verdict
	decided func(Verdict)
	leads   int
}

// leaders is a heap with the first to lose its place on top.
type leaders []contender

func (l leaders) Len() int           { return len(l) }
func (l leaders) Swap(i, j int)      { l[i], l[j] = l[j], l[i] }
func (l leaders) Less(i, j int) bool { return l[j].outranks(l[i]) }
func (l *leaders) Push(c any)        { *l = append(*l, c.(contender)) }
func (l *leaders) Pop() any {
	last := (*l)[len(*l)-1]
	*l = (*l)[:len(*l)-1]
	return last
}

func (c contender) outranks(other contender) bool {
	return c.since > other.since || c.since == other.since && c.name < other.name
}

// Add enters a pod with its final verdict. Every pod must be added, whatever
// the decision: one that is too young to go still takes a place.
func (r *Ranking) Add(pod *corev1.Pod, v Verdict) { r.add(pod, v, func(Verdict) {}) }

func (r *Ranking) finish() {
	kept := r.Kept()
	for key, group := range r.groups {
		for _, c := range *group {
			if k := kept[types.NamespacedName{Namespace: key.namespace, Name: c.name}]; k != nil && c.waiting.verdict.Decision != Ignore {
				c.waiting.verdict.Decision, c.waiting.verdict.Rule, c.waiting.verdict.Reason = Keep, k.Rule, k.Reason
			}
			c.waiting.release()
		}
	}
}

func (w *waitingVerdict) release() {
	if w.leads--; w.leads == 0 {
		w.decided(w.verdict)
	}
}

func (r *Ranking) add(pod *corev1.Pod, v Verdict, decided func(Verdict)) {
	if len(v.places) == 0 {
		decided(v)
		return
	}
	waiting := &waitingVerdict{v, decided, len(v.places)}
	for _, p := range v.places {
		key := groupKey{p.rule, pod.Namespace, p.group}
		if r.groups == nil {
			r.groups = map[groupKey]*leaders{}
		}
		group := r.groups[key]
		if group == nil {
			group = &leaders{}
			r.groups[key] = group
		}
		heap.Push(group, contender{pod.Name, p.since.Unix(), p.namesPod, waiting})
		if group.Len() > p.rule.newest {
			heap.Pop(group).(contender).waiting.release()
		}
	}
}

// A Retention is the rule that keeps a pod as one of the newest, and why.
type Retention struct {
	Rule, Reason string
	order        int
}

// Kept returns the pods whose decision, unless it was Ignore, becomes Keep.
func (r *Ranking) Kept() map[types.NamespacedName]*Retention {
	kept := map[types.NamespacedName]*Retention{}
	byRule := map[*rule]*Retention{}
	for key, group := range r.groups {
		if byRule[key.rule] == nil {
			byRule[key.rule] = key.rule.retention()
		}
		for _, c := range *group {
			pod := types.NamespacedName{Namespace: key.namespace, Name: c.name}
			if earlier := kept[pod]; c.namesPod && (earlier == nil || key.rule.order < earlier.order) {
				kept[pod] = byRule[key.rule]
			}
		}
	}
	return kept
}

func (r *rule) retention() *Retention {
	reason := fmt.Sprintf("among the %d newest of its %s", r.newest, cmp.Or(r.groupBy, "namespace"))
	return &Retention{Rule: r.name, Reason: reason, order: r.order}
}

func (r *Ranking) leads(pod *corev1.Pod, p place) bool {
	if group := r.groups[groupKey{p.rule, pod.Namespace, p.group}]; group != nil {
		for _, c := range *group {
			if c.name == pod.Name {
				return true
			}
		}
	}
	return false
}
