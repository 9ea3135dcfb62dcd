package sweep

import "slices"

// A removalQueue decides which pod goes next. It is not safe for concurrent use.
type removalQueue struct {
	// admitted pods have a place under the caps, and deferred ones wait for one.
	admitted, deferred order
	caps               *caps
	failures           groupFailures
}

// next returns nil if every pod that has a place has been tried.
func (q *removalQueue) next() *Pod {
	return q.admitted.take(q.failures, func(*Pod) bool { return true })
}

func (q *removalQueue) succeeded(pod *Pod) {
	if q.failures.addSuccess(pod) {
		q.admitted.reconsider()
		q.deferred.reconsider()
	}
}

// stayed passes the place of a pod that was certainly not removed to a deferred one.
func (q *removalQueue) stayed(pod *Pod) {
	q.caps.count(pod, -1)
	if next := q.deferred.take(q.failures, func(pod *Pod) bool { return q.caps.exceededBy(pod) == nil }); next != nil {
		q.caps.count(next, 1)
		next.Outcome, next.detail = WouldDelete, nil
		q.admitted.add(next)
	}
}

// An order gives out pods as they were added, except that those of a failing
// group move to the back. From there the youngest goes first, because pods that
// cannot be removed pile up at the old end.
type order struct {
	front, back []*Pod
	backSorted  bool
}

func (o *order) add(pod *Pod) { o.front = append(o.front, pod) }

func (o *order) len() int { return len(o.front) + len(o.back) }

// take removes the first pod that fits, or returns nil.
func (o *order) take(failures groupFailures, fits func(*Pod) bool) *Pod {
	var passed []*Pod
	for i, pod := range o.front {
		switch {
		case failures.failing(pod):
			o.back, o.backSorted = append(o.back, pod), false
		case !fits(pod):
			passed = append(passed, pod)
		default:
			o.front = o.front[i+1-len(passed):]
			copy(o.front, passed)
			return pod
		}
	}
	o.front = passed

	o.sortBack()
	for i, pod := range slices.Backward(o.back) {
		if fits(pod) {
			o.back = slices.Delete(o.back, i, i+1)
			return pod
		}
	}
	return nil
}

// reconsider lets the pods at the back whose groups no longer fail go before the others there.
func (o *order) reconsider() {
	o.sortBack()
	slices.Reverse(o.back)
	o.front, o.back = append(o.front, o.back...), nil
}

func (o *order) sortBack() {
	if !o.backSorted {
		slices.SortFunc(o.back, oldestFirst)
		o.backSorted = true
	}
}
