package sweep

import (
	"k8s.io/apimachinery/pkg/types"
)

// LimitTo narrows a plan to the UIDs that are WouldDelete both in it and in an
// earlier plan, which someone has confirmed. Its other removals are Deferred, and
// none of them takes the place of a pod that stays. If the plan has no error, a
// confirmed pod that it lacks is added as Changed.
func (r *Result) LimitTo(confirmed *Result) {
	unseen := map[types.UID]*Pod{}
	for _, pod := range confirmed.All() {
		if pod.Outcome == WouldDelete {
			unseen[pod.UID] = pod
		}
	}
	unconfirmed := &detail{cause: notConfirmed}
	for _, pod := range r.All() {
		if pod.Outcome == WouldDelete && unseen[pod.UID] == nil {
			pod.Outcome, pod.detail = Deferred, unconfirmed
		}
		if pod.followPods(); pod.Outcome != WouldDelete {
			pod.permit = nil
		}
		delete(unseen, pod.UID)
	}
	// A scan that failed may have missed a pod that is as it was.
	if r.Err != nil || len(unseen) == 0 {
		return
	}
	changed := &detail{cause: changedSinceConfirmed}
	for _, pod := range unseen {
		missing := *pod
		missing.Outcome, missing.detail, missing.permit = Changed, changed, nil
		missing.copyKindOf(pod)
		r.add(&missing)
	}
	r.sort()
}
