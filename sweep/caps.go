package sweep

import (
	"errors"
	"fmt"

	"podsweep/internal/text"
)

// abortAbove fails a plan that would remove more pods and Jobs than the threshold.
func (r *Result) abortAbove(threshold int) (aborted bool) {
	pods, jobs := countDue(r.Pods), countDue(r.Jobs)
	if threshold <= 0 || pods+jobs <= threshold {
		return false
	}
	r.deferAll(&detail{cause: runAborted})
	due := text.Count(pods, "pod")
	if jobs > 0 {
		due += " and " + text.Count(jobs, "Job")
	}
	r.Err = errors.Join(r.Err, fmt.Errorf(
		"aborted with nothing removed: %s would go, more than the abort threshold of %d; check the rules, or raise PODSWEEP_ABORT_ABOVE",
		due, threshold))
	return true
}

func countDue(pods []*Pod) (due int) {
	for _, pod := range pods {
		if pod.isDue() {
			due++
		}
	}
	return due
}

func (r *Result) deferAll(why *detail) {
	for _, pod := range r.All() {
		if pod.Outcome == WouldDelete {
			pod.Outcome, pod.detail = Deferred, why
		}
	}
}

// caps counts the pods that have a place under MaxDeletes, MaxPerNamespace and MaxPerOwner.
type caps struct {
	// Each has its limit, and is the detail of the pods over it.
	maxDeletes, perNamespace, perOwner detail

	total      int
	namespaces map[string]int
	owners     map[group]int
}

// newCaps takes the lowest of each cap.
func newCaps(all ...Options) *caps {
	c := &caps{
		maxDeletes:   detail{cause: overMaxDeletes, limit: Unlimited},
		perNamespace: detail{cause: overMaxPerNamespace, limit: Unlimited},
		perOwner:     detail{cause: overMaxPerOwner, limit: Unlimited},
		namespaces:   map[string]int{}, owners: map[group]int{},
	}
	for _, opts := range all {
		c.maxDeletes.limit = min(c.maxDeletes.limit, opts.MaxDeletes)
		if opts.MaxPerNamespace > 0 {
			c.perNamespace.limit = min(c.perNamespace.limit, opts.MaxPerNamespace)
		}
		if opts.MaxPerOwner > 0 {
			c.perOwner.limit = min(c.perOwner.limit, opts.MaxPerOwner)
		}
	}
	return c
}

// exceededBy returns the cap that has no place for the pod, or nil.
func (c *caps) exceededBy(pod *Pod) *detail {
	switch {
	case c.namespaces[pod.Namespace] >= c.perNamespace.limit:
		return &c.perNamespace
	case c.owners[pod.traits.liveController] >= c.perOwner.limit:
		return &c.perOwner
	case c.total >= c.maxDeletes.limit:
		return &c.maxDeletes
	}
	return nil
}

// count takes a place with 1, and gives it back with -1.
func (c *caps) count(pod *Pod, change int) {
	c.total += change
	c.namespaces[pod.Namespace] += change
	if owner := pod.traits.liveController; owner != 0 && c.perOwner.limit != Unlimited {
		c.owners[owner] += change
	}
}

// admit gives a pod that would be deleted its place, or defers it.
func (c *caps) admit(pod *Pod) {
	if pod.followPods(); pod.Outcome != WouldDelete {
		return
	}
	if over := c.exceededBy(pod); over != nil {
		pod.Outcome, pod.detail = Deferred, over
	} else {
		c.count(pod, 1)
	}
}
