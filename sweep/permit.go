package sweep

// A permit is what a plan allows Apply to do. A caller can change the plan's
// exported fields and pass other Options, but cannot reach this.
type permit struct {
	target  *target
	planned Options
	archive archiveOptions
}

// allowRemovals makes the plan one that can be applied, for the pods that are due now.
func (r *Result) allowRemovals(to *target, opts Options) {
	r.permit = &permit{target: to, planned: opts, archive: archiveOptionsOf(r, opts)}
	for _, pod := range r.All() {
		if pod.isDue() {
			pod.permit = r.permit
		}
	}
}

// isDue is true of a pod that the plan shows as would-delete, or that only a cap has deferred.
func (p *Pod) isDue() bool {
	return p.decision.Removes() && (p.Outcome == WouldDelete || p.Outcome == Deferred && p.detail != nil && p.detail.cause.isCap())
}

// use empties the permit into a queue, narrowed by the options of Apply. The place
// of a pod that the caller has withdrawn goes to no other.
func (p *permit) use(plan *Result, opts Options) *removalQueue {
	q := newRemovalQueue(newCaps(p.planned, opts))
	for _, pod := range plan.All() {
		if pod.permit != p {
			continue
		}
		switch pod.permit = nil; {
		case !pod.isDue():
		case !opts.names(pod.Namespace) || opts.excludes(pod.Namespace) || opts.isSelf(pod):
			pod.Outcome, pod.detail = Deferred, &detail{cause: outsideOptions}
		default:
			q.add(pod)
		}
	}
	return q
}
