package sweep

import (
	"context"
	"slices"
	"time"

	"podsweep/internal/kube"
	"podsweep/internal/lookup"
	"podsweep/rules"
)

// waitingPodBytes is the memory for the pods that wait for look-ups, in all lists together.
const waitingPodBytes = 4 << 20

// deadlines keep a part of a run's time for its removals. They are zero if the
// scan may take all the time.
type deadlines struct{ lookups, lists time.Time }

// deadlinesOf gives look-ups the first half of the time, and lists three quarters.
//
// The abort threshold is about all pods that are due, which a part of the scan
// cannot count. With it, the scan takes what time it needs, or nothing is removed.
func deadlinesOf(ctx context.Context, opts Options) deadlines {
	end, ok := ctx.Deadline()
	if !ok || opts.AbortAbove > 0 {
		return deadlines{}
	}
	quarter := time.Until(end) / 4
	return deadlines{lookups: end.Add(-2 * quarter), lists: end.Add(-quarter)}
}

func until(ctx context.Context, deadline time.Time, cause error) (context.Context, context.CancelFunc) {
	if deadline.IsZero() {
		return context.WithCancel(ctx)
	}
	return context.WithDeadlineCause(ctx, deadline, cause)
}

// newResolver returns one resolver for all the lists of the scan.
func (s *scan) newResolver(set *rules.Set) rules.Resolver {
	return listResolver{s.source.newResolver(set, s), s}
}

func (s *scan) newEvaluator(set *rules.Set, resolver rules.Resolver, now time.Time) *rules.Evaluator {
	evaluator := set.NewEvaluator(resolver, s.opts.Self, now)
	evaluator.LimitMemory(waitingPodBytes / s.listsAtOnce)
	return evaluator
}

// A listResolver makes look-ups in the middle of a list.
type listResolver struct {
	rules.Resolver
	scan *scan
}

func (r listResolver) Resolve(ctx context.Context, lookups []rules.Lookup) {
	// The list waits meanwhile, so it does not count as a request in flight.
	r.scan.inFlight.Release()
	defer r.scan.inFlight.Wait()
	limited, cancel := until(ctx, r.scan.deadlines.lookups, nil)
	defer cancel()
	r.Resolver.Resolve(limited, lookups)

	unanswered := func(l rules.Lookup) bool {
		_, found := r.Find(l)
		return !found
	}
	if limited.Err() != nil && ctx.Err() == nil && slices.ContainsFunc(lookups, unanswered) {
		r.scan.warnOfLookup("time", "not all owners and nodes fit into the time for look-ups (half of PODSWEEP_TIMEOUT); raise PODSWEEP_TIMEOUT or PODSWEEP_RATE")
	}
}

func (s *scan) onLookupProblem(p lookup.Problem) {
	switch {
	case p.Lookup.ForGuard:
	case p.Forbidden:
		s.warnOfLookup(p.Text, p.Text+"; "+s.opts.adviseOnPermission(rbacFlagFor(p.Resource)))
	case !p.Resource.Empty():
		s.warnOfLookup(p.Resource.String(), p.Text)
	default:
		s.warnOfLookup(p.Text, p.Text)
	}
}

// rbacFlagFor is needed because the rules do not show every kind that owns a pod.
func rbacFlagFor(resource kube.Resource) string {
	switch {
	case resource == kube.Nodes:
		return ""
	case resource.Namespaced:
		return " --owner-resource " + resource.GroupResource().String()
	default:
		return " --cluster-owner-resource " + resource.GroupResource().String()
	}
}

// warnOfLookup warns once of each topic.
func (s *scan) warnOfLookup(topic, problem string) {
	if _, warned := s.warned.LoadOrStore(topic, true); !warned {
		s.opts.log().Warn("a look-up gave no answer, so the pods that depend on it stay", "problem", problem)
	}
}
