package sweep

import (
	"context"
	"slices"
	"time"

	"podsweep/rules"
)

// Plan scans the pods and decides about each. It changes nothing. If a
// namespace cannot be listed to its end, none of its pods are in the plan.
//
// If ctx has a deadline, the scan leaves a part of the time for Apply, unless
// AbortAbove is set. Pods whose look-ups do not fit are undecided.
func Plan(ctx context.Context, source Source, set *rules.Set, opts Options) *Result {
	result := judge(ctx, source, opts, set)[0]
	if ctx.Err() != nil && result.Err != nil {
		result.deferAll(&detail{cause: scanUnfinished})
		return result
	}
	if result.abortAbove(opts.AbortAbove) {
		return result
	}
	caps := newCaps(opts)
	for _, pod := range result.All() {
		caps.admit(pod)
	}
	if target := source.newTarget(); target != nil && opts.At.IsZero() {
		result.allowRemovals(target, opts)
	}
	return result
}

// judge scans once, and returns a result for each set of rules.
func judge(ctx context.Context, source Source, opts Options, sets ...*rules.Set) []*Result {
	var matched []*matches
	var typos []*rules.Typos
	for _, set := range sets {
		matched, typos = append(matched, newMatches()), append(typos, set.NewTypos())
	}
	deadlines := deadlinesOf(ctx, opts)
	s, err := newScan(ctx, source, opts)
	if err == nil {
		s.deadlines = deadlines
		s.warnOfUnusedRules(sets[0])
		s.withUnselected = slices.ContainsFunc(sets, (*rules.Set).Ranks) || slices.ContainsFunc(sets, (*rules.Set).MatchesJobs)
		s.withJobs = slices.ContainsFunc(sets, (*rules.Set).JudgesJobs)
		s.query.FieldSelector, s.query.LabelSelector = rules.Selectors(sets...)
		// What an owner's status means depends on the set, so each has its own answers.
		var resolvers []rules.Resolver
		for _, set := range sets {
			resolvers = append(resolvers, s.newResolver(set))
		}
		s.newConsumer = func(now time.Time) consumer {
			var all consumers
			for i, set := range sets {
				all = append(all, &planner{
					evaluator: s.newEvaluator(set, resolvers[i], now), selects: s.selects,
					found: newMatches(), plan: matched[i], typos: typos[i],
				})
			}
			return all
		}
		s.run(ctx, s.lists)
		s.warnOfTypos(ctx, typos[0])
		s.warnOfMistypedExclusions(ctx, slices.Concat(matched[0].pods, matched[0].jobs))
	}
	results := make([]*Result, len(sets))
	for i, set := range sets {
		results[i] = s.result()
		results[i].Pods, results[i].Rules = matched[i].pods, set.Names()
		results[i].Jobs, results[i].JobRules = matched[i].jobs, set.JobRules()
		results[i].sort()
		results[i].Protected, results[i].ProtectedJobs = map[string]int{}, matched[i].protectedJobs
		for _, rule := range set.KeepRules() {
			results[i].Protected[rule] = matched[i].protected[rule]
		}
	}
	matched[0].advise(opts.log())
	return results
}
