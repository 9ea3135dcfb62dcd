package sweep

import (
	"errors"
	"fmt"

	"podsweep/internal/text"
)

// abortAbove fails a plan that would remove more pods than the threshold.
func (r *Result) abortAbove(threshold int) (aborted bool) {
	removals := 0
	for _, pod := range r.Pods {
		if pod.isDue() {
			removals++
		}
	}
	if threshold <= 0 || removals <= threshold {
		return false
	}
	r.deferRemovals(0, &detail{cause: runAborted})
	r.Err = errors.Join(r.Err, fmt.Errorf(
		"aborted with nothing removed: %s would go, more than the abort threshold of %d; check the rules, or raise PODSWEEP_ABORT_ABOVE",
		text.Count(removals, "pod"), threshold))
	return true
}

// deferRemovals defers all removals but the oldest few.
func (r *Result) deferRemovals(allowed int, why *detail) {
	for _, pod := range r.Pods {
		if pod.Outcome != WouldDelete {
			continue
		}
		if allowed--; allowed < 0 {
			pod.Outcome, pod.detail = Deferred, why
		}
	}
}

// deferOverGroupCaps defers the due pods past MaxPerNamespace or MaxPerOwner. It
// comes before MaxDeletes, so that any choice among the rest keeps to both.
func (r *Result) deferOverGroupCaps(opts Options) {
	perNamespace := groupCap[string]{detail: detail{cause: overMaxPerNamespace, limit: opts.MaxPerNamespace}}
	perOwner := groupCap[uint64]{detail: detail{cause: overMaxPerOwner, limit: opts.MaxPerOwner}}
	for _, pod := range r.Pods {
		switch controller := pod.traits.liveController; {
		case !pod.isDue():
		case perNamespace.isFull(pod.Namespace):
			pod.Outcome, pod.detail = Deferred, &perNamespace.detail
		case perOwner.isFull(controller):
			pod.Outcome, pod.detail = Deferred, &perOwner.detail
		default:
			if perNamespace.count(pod.Namespace); controller != 0 {
				perOwner.count(controller)
			}
		}
	}
}

type groupCap[K comparable] struct {
	detail
	counts map[K]int
}

func (c *groupCap[K]) isFull(group K) bool { return c.limit > 0 && c.counts[group] >= c.limit }

func (c *groupCap[K]) count(group K) {
	if c.limit <= 0 || c.limit == Unlimited {
		return
	}
	if c.counts == nil {
		c.counts = map[K]int{}
	}
	c.counts[group]++
}
