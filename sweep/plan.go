package sweep

import (
	"context"
	"errors"
	"fmt"

	"podsweep/internal/text"
	"podsweep/rules"
)

// Plan scans the pods and decides about each. It changes nothing. If a
// namespace cannot be listed to its end, none of its pods are in the plan.
func Plan(ctx context.Context, source Source, set *rules.Set, opts Options) *Result {
	result := newPlanner(source, opts, set).results(ctx)[0]
	removals := result.Count(WouldDelete)
	switch {
	case ctx.Err() != nil && result.Err != nil:
		result.deferRemovals(0, "the plan is not whole")
	case opts.AbortAbove > 0 && removals > opts.AbortAbove:
		result.deferRemovals(0, "the run was aborted")
		result.Err = errors.Join(result.Err, fmt.Errorf(
			"aborted with nothing removed: %s would go, more than the abort threshold of %d; check the rules, or raise ABORT_ABOVE",
			text.Count(removals, "pod"), opts.AbortAbove))
	default:
		result.deferRemovals(opts.MaxDeletes, overTheCap(opts))
		if opts.At.IsZero() {
			result.appliesTo, _ = source.(*Cluster)
		}
	}
	return result
}

func overTheCap(opts Options) string {
	return fmt.Sprintf("over the cap of %d", opts.MaxDeletes)
}

// deferRemovals defers all removals but the oldest few.
func (r *Result) deferRemovals(allowed int, why string) {
	for _, pod := range r.Pods {
		if pod.Outcome != WouldDelete {
			continue
		}
		if allowed--; allowed < 0 {
			pod.Outcome, pod.event = Deferred, why
		}
	}
}
