package sweep

// A permit is what a plan allows Apply to do. A caller can change the plan's
// exported fields and pass other Options, but cannot reach this.
type permit struct {
	target     *target
	maxDeletes int
	archive    archiveOptions
}

// allowRemovals makes the plan one that can be applied, for the pods that are due now.
func (r *Result) allowRemovals(to *target, opts Options) {
	r.permit = &permit{target: to, maxDeletes: opts.MaxDeletes, archive: archiveOptionsOf(r, opts)}
	for _, pod := range r.Pods {
		if pod.isDue() {
			pod.permit = r.permit
		}
	}
}

// isDue is true of a pod that the plan shows as would-delete, or that only
// MaxDeletes has deferred.
func (p *Pod) isDue() bool {
	return p.decision.Removes() && (p.Outcome == WouldDelete || p.Outcome == Deferred && p.detail != nil && p.detail.cause == overMaxDeletes)
}

// An allowance is a permit, narrowed by the options of Apply.
type allowance struct {
	pods []*Pod
	// limit is how many of the pods may go, and maxDeletes the cap behind it.
	limit, maxDeletes int
	archive           archiveOptions
}

// narrow uses the permit up. A pod that the caller has withdrawn takes its slot
// with it, so no more pods go than the plan shows as would-delete.
func (p *permit) narrow(plan *Result, opts Options) allowance {
	a := allowance{maxDeletes: min(p.maxDeletes, opts.MaxDeletes), archive: p.archive.narrow(opts)}
	plan.deferOverGroupCaps(opts)
	for _, pod := range plan.Pods {
		permitted := pod.permit == p && pod.isDue()
		if pod.permit == p {
			pod.permit = nil
		}
		switch {
		case !permitted:
		case !opts.names(pod.Namespace) || opts.excludes(pod.Namespace) || opts.isSelf(pod):
			pod.Outcome, pod.detail = Deferred, &detail{cause: outsideOptions}
		default:
			if a.pods = append(a.pods, pod); pod.Outcome == WouldDelete {
				a.limit++
			}
		}
	}
	a.limit = min(a.limit, a.maxDeletes)
	return a
}
