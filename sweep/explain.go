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

// An Explanation is the verdict on one pod or Job, step by step.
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
	return explain(ctx, source, set, opts, newSearch(name, false, opts))
}

// ExplainJob is like Explain, for a Job with its pods.
func ExplainJob(ctx context.Context, source Source, set *rules.Set, name string, opts Options) (*Explanation, error) {
	return explain(ctx, source, set, opts, newSearch(name, true, opts))
}

// ExplainJobOrPod is like ExplainJob, but if there is no such Job, it explains the
// pod where the same scan finds it. That suits a Source that can be read only once.
func ExplainJobOrPod(ctx context.Context, source Source, set *rules.Set, job, pod string, opts Options) (*Explanation, error) {
	return explain(ctx, source, set, opts, newSearch(job, true, opts), newSearch(pod, false, opts))
}

// A search is for the pods or the Jobs of one name.
type search struct {
	name  string
	isJob bool
	// namespaces is empty if it may be in any. qualified is set if the name gave it.
	namespaces []string
	qualified  bool
	found      []*Explanation
}

func newSearch(name string, isJob bool, opts Options) *search {
	if namespace, rest, qualified := strings.Cut(name, "/"); qualified {
		return &search{name: rest, isJob: isJob, namespaces: []string{namespace}, qualified: true}
	}
	return &search{name: name, isJob: isJob, namespaces: opts.Namespaces}
}

// explain scans for the first search, and answers the first that finds something.
func explain(ctx context.Context, source Source, set *rules.Set, opts Options, searches ...*search) (*Explanation, error) {
	s, err := newScan(ctx, source, opts)
	if err != nil {
		return nil, err
	}
	first, lists := searches[0], s.lists
	if first.qualified {
		lists = first.namespaces
	}
	// A rank among the newest, and a Job, depend on the rest of the namespace.
	s.withJobs = first.isJob || set.JudgesJobs()
	needsOthers := set.Ranks() || s.withJobs
	if !needsOthers {
		s.query.FieldSelector = fields.OneTermEqualSelector("metadata.name", first.name).String()
	}
	resolver := s.newResolver(set)
	s.withUnswept, s.withUnselected = true, true
	s.newConsumer = func(now time.Time) consumer {
		var all consumers
		for _, search := range searches {
			all = append(all, &explainer{
				search: search, evaluator: s.newEvaluator(set, resolver, now), now: now,
				judgesJobs: set.JudgesJobs(), needsOthers: needsOthers,
				planned: map[*corev1.Pod]rules.Verdict{}, selects: s.selects,
			})
		}
		return all
	}
	s.run(ctx, lists)
	for _, search := range searches {
		if len(search.found) > 0 {
			return search.answer(ctx, s)
		}
	}
	return first.answer(ctx, s)
}

func (q *search) answer(ctx context.Context, s *scan) (*Explanation, error) {
	notFound, noun := ErrNoPod, "pod"
	if q.isJob {
		notFound, noun = ErrNoJob, "Job"
	}
	found := q.found
	slices.SortFunc(found, func(a, b *Explanation) int { return strings.Compare(a.Namespace, b.Namespace) })

	// A namesake outside the sweep is of interest only if there is none inside.
	swept := slices.DeleteFunc(slices.Clone(found), func(e *Explanation) bool { return s.whyNotSwept(e.Namespace) != "" })
	if len(swept) > 0 {
		found = swept
	}
	switch err := errors.Join(s.errs...); {
	case err != nil && (len(found) == 0 || ctx.Err() != nil):
		return nil, err
	case len(found) > 1:
		return nil, fmt.Errorf("both %s and %s have a %s %s; choose one with --namespace", found[0].Namespace, found[1].Namespace, noun, text.Quote(q.name))
	case len(found) == 0 && len(q.namespaces) == 0:
		return nil, fmt.Errorf("%w %s; check its name", notFound, text.Quote(q.name))
	case len(found) == 0:
		return nil, fmt.Errorf("%w %s in %s; check its name, and --namespace", notFound, text.Quote(q.name), strings.Join(q.namespaces, ", "))
	case err != nil:
		s.opts.log().Warn("some namespaces could not be searched", "error", err)
	}
	e := found[0]
	if why := s.whyNotSwept(e.Namespace); why != "" {
		e.Verdict, e.Outcome, e.Due = rules.Verdict{Reason: "its namespace is not swept: " + why}, Kept, time.Time{}
	}
	return e, nil
}
