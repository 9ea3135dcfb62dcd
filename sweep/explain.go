package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"

	"podsweep/internal/text"
	"podsweep/rules"
)

// An Explanation is the verdict on one pod, step by step.
type Explanation struct {
	rules.Explanation
	Namespace, Name string
	Outcome         Outcome
	// Now is the time by which the pod was judged.
	Now time.Time
}

// ErrNoPod says that Explain has searched to the end, and found no such pod.
var ErrNoPod = errors.New("there is no pod")

// Explain finds a pod by "name" or "namespace/name", and judges it as Plan would
// with these options, apart from MaxDeletes and AbortAbove. A pod in a
// namespace that they do not sweep, or without their labels, is Kept.
func Explain(ctx context.Context, source Source, set *rules.Set, name string, opts Options) (*Explanation, error) {
	s, err := newScan(ctx, source, opts)
	if err != nil {
		return nil, err
	}
	lists, searched := s.lists, opts.Namespaces
	if namespace, rest, qualified := strings.Cut(name, "/"); qualified {
		name, lists, searched = rest, []string{namespace}, []string{namespace}
	}
	// A rank among the newest depends on the rest of the namespace.
	if !set.Ranks() {
		s.query.FieldSelector = fields.OneTermEqualSelector("metadata.name", name).String()
	}
	var found []*Explanation
	resolver := s.newResolver(set)
	s.withUnswept, s.withUnselected = true, true
	s.newConsumer = func(now time.Time) consumer {
		return &explainer{
			evaluator: s.newEvaluator(set, resolver, now), now: now,
			name: name, namespaces: searched, ranks: set.Ranks(), selects: s.selects, found: &found,
		}
	}
	s.run(ctx, lists)
	slices.SortFunc(found, func(a, b *Explanation) int { return strings.Compare(a.Namespace, b.Namespace) })

	// A namesake outside the sweep is of interest only if there is none inside.
	swept := slices.DeleteFunc(slices.Clone(found), func(e *Explanation) bool { return s.whyNotSwept(e.Namespace) != "" })
	if len(swept) > 0 {
		found = swept
	}
	err = errors.Join(s.errs...)
	switch {
	case err != nil && (len(found) == 0 || ctx.Err() != nil):
		return nil, err
	case len(found) > 1:
		return nil, fmt.Errorf("both %s and %s have a pod %s; choose one with --namespace", found[0].Namespace, found[1].Namespace, text.Quote(name))
	case len(found) == 0 && len(searched) == 0:
		return nil, fmt.Errorf("%w %s; check its name", ErrNoPod, text.Quote(name))
	case len(found) == 0:
		return nil, fmt.Errorf("%w %s in %s; check its name, and --namespace", ErrNoPod, text.Quote(name), strings.Join(searched, ", "))
	case err != nil:
		opts.log().Warn("some namespaces could not be searched", "error", err)
	}
	e := found[0]
	if why := s.whyNotSwept(e.Namespace); why != "" {
		e.Verdict, e.Outcome, e.Due = rules.Verdict{Reason: "its namespace is not swept: " + why}, Kept, time.Time{}
	}
	return e, nil
}

// An explainer looks for the pods of one name in one list.
type explainer struct {
	evaluator *rules.Evaluator
	now       time.Time
	name      string
	// namespaces is empty if the pod may be in any.
	namespaces []string
	ranks      bool
	selects    func(*corev1.Pod) bool

	named     []*corev1.Pod
	explained []*Explanation
	found     *[]*Explanation
}

func (e *explainer) add(ctx context.Context, pod *corev1.Pod) error {
	switch {
	case len(e.namespaces) > 0 && !slices.Contains(e.namespaces, pod.Namespace):
		return nil
	case pod.Name == e.name:
		e.named = append(e.named, pod)
	case !e.ranks:
		return nil
	}
	return e.evaluator.Add(ctx, pod, func(rules.Verdict) {})
}

func (e *explainer) finish(ctx context.Context) error {
	if err := e.evaluator.Finish(ctx); err != nil {
		return err
	}
	for _, pod := range e.named {
		steps, err := e.evaluator.Explain(ctx, pod)
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		if !e.selects(pod) {
			steps.Verdict, steps.Due = rules.Verdict{Reason: "its labels do not match --selector"}, time.Time{}
		}
		e.explained = append(e.explained, &Explanation{steps, pod.Namespace, pod.Name, plannedOutcome(steps.Decision), e.now})
	}
	return nil
}

func (e *explainer) commit() { *e.found = append(*e.found, e.explained...) }
