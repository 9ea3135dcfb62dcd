package dump

import (
	"context"
	"iter"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podsweep/rules"
)

// Lookups answers look-ups from the objects of one dump, which is read once.
// An owner may follow its pod, and so may a copy that contradicts it. So a pod
// that needs a look-up waits for the end of the dump; all others pass at once.
type Lookups struct {
	// AbsentIsGone makes what is not in the dump gone, instead of undecided.
	AbsentIsGone bool
	// Now must be the time by which the pods are judged.
	Now time.Time
	// OnUndecided, if set, is called for each look-up that a rule needs and the
	// dump does not answer.
	OnUndecided func(kind, name, problem string)

	indexes []*index
	// consulted is false until a rule or a guard first thinks of a look-up. Until
	// then, no pod has to be judged twice.
	consulted bool
	complete  bool
	// podNamespaceMissing is true if a pod, or a Job to judge, has no namespace, as in a fixture.
	podNamespaceMissing bool
	namespaces          map[string]bool
}

// NewResolver returns the resolver for a set. The first call for it must come before the first Add.
func (l *Lookups) NewResolver(set *rules.Set) rules.Resolver {
	if i := slices.IndexFunc(l.indexes, func(x *index) bool { return x.set == set }); i >= 0 {
		return l.indexes[i]
	}
	x := newIndex(l, set)
	l.indexes = append(l.indexes, x)
	return x
}

// Add keeps an object's answer.
func (l *Lookups) Add(o Object) {
	if l.namespaces == nil {
		l.namespaces = map[string]bool{}
	}
	l.namespaces[o.Namespace] = true
	for _, x := range l.indexes {
		if o.Namespace == "" && (o.IsPod() || o.IsJob() && x.set.JudgesJobs()) {
			l.podNamespaceMissing = true
		}
		x.add(o)
	}
}

// WhenAnswerable yields the pods, those that need a look-up last. One pod that
// needs one may pass early: the Evaluator holds it until its batch is full.
func (l *Lookups) WhenAnswerable(ctx context.Context, pods iter.Seq2[*corev1.Pod, error]) iter.Seq2[*corev1.Pod, error] {
	return func(yield func(*corev1.Pod, error) bool) {
		var waiting podQueue
		for pod, err := range pods {
			if err == nil {
				err = context.Cause(ctx)
			}
			if err == nil && l.mustWait(pod) {
				if err = waiting.add(pod); err == nil {
					continue
				}
			}
			if !yield(pod, err) || err != nil {
				return
			}
		}
		l.complete = true
		waiting.each(yield)
	}
}

func (l *Lookups) mustWait(pod *corev1.Pod) bool {
	return l.consulted && slices.ContainsFunc(l.indexes, func(x *index) bool {
		return len(x.set.Judge(pod, rules.Facts{Optional: true}, l.Now).Wants) > 0
	})
}
