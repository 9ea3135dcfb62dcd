package sweep

import (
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
	IsJob           bool
	// Job is, for a pod, the name of a Job that owns it, if the rules judge Jobs.
	Job string
	// Now is the time by which the pod was judged.
	Now time.Time
}

// ErrNoPod says that Explain has searched to the end, and found no such pod.
var ErrNoPod = errors.New("there is no pod")

// ErrNoJob is the same for ExplainJob.
var ErrNoJob = errors.New("there is no Job")

// Explain finds a pod by "name" or "namespace/name", and judges it as Plan would
// with these options, apart from MaxDeletes and AbortAbove. A pod in a
// namespace that they do not sweep, or without their labels, is Kept.
func Explain(ctx context.Context, source Source, set *rules.Set, name string, opts Options) (*Explanation, error) {
	return explain(ctx, source, set, name, false, opts)
}

// ExplainJob is like Explain, for a Job with its pods.
func ExplainJob(ctx context.Context, source Source, set *rules.Set, name string, opts Options) (*Explanation, error) {
	return explain(ctx, source, set, name, true, opts)
}

func explain(ctx context.Context, source Source, set *rules.Set, name string, isJob bool, opts Options) (*Explanation, error) {
	notFound, noun := ErrNoPod, "pod"
	if isJob {
		notFound, noun = ErrNoJob, "Job"
	}
	s, err := newScan(ctx, source, opts)
	if err != nil {
		return nil, err
	}
	lists, searched := s.lists, opts.Namespaces
	if namespace, rest, qualified := strings.Cut(name, "/"); qualified {
		name, lists, searched = rest, []string{namespace}, []string{namespace}
	}
	// A rank among the newest, and a Job, depend on the rest of the namespace.
	s.withJobs = isJob || set.JudgesJobs()
	needsOthers := set.Ranks() || s.withJobs
	if !needsOthers {
		s.query.FieldSelector = fields.OneTermEqualSelector("metadata.name", name).String()
	}
	var found []*Explanation
	resolver := s.newResolver(set)
	s.withUnswept, s.withUnselected = true, true
	s.newConsumer = func(now time.Time) consumer {
		return &explainer{
			evaluator: s.newEvaluator(set, resolver, now), now: now,
			name: name, namespaces: searched, isJob: isJob, judgesJobs: set.JudgesJobs(), needsOthers: needsOthers,
			planned: map[*corev1.Pod]rules.Verdict{}, selects: s.selects, found: &found,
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
		return nil, fmt.Errorf("both %s and %s have a %s %s; choose one with --namespace", found[0].Namespace, found[1].Namespace, noun, text.Quote(name))
	case len(found) == 0 && len(searched) == 0:
		return nil, fmt.Errorf("%w %s; check its name", notFound, text.Quote(name))
	case len(found) == 0:
		return nil, fmt.Errorf("%w %s in %s; check its name, and --namespace", notFound, text.Quote(name), strings.Join(searched, ", "))
	case err != nil:
		opts.log().Warn("some namespaces could not be searched", "error", err)
	}
	e := found[0]
	if why := s.whyNotSwept(e.Namespace); why != "" {
		e.Verdict, e.Outcome, e.Due = rules.Verdict{Reason: "its namespace is not swept: " + why}, Kept, time.Time{}
	}
	return e, nil
}
