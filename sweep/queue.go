package sweep

import (
	"maps"
	"slices"
)

// A removalQueue decides which pod goes next. It is not safe for concurrent use.
type removalQueue struct {
	// admitted pods have a place under the caps, and deferred ones wait for one.
	admitted, deferred order
	// waitingJobs have a place, and wait for their pods. readyJobs have none left.
	waitingJobs map[*Pod]bool
	readyJobs   []*Pod
	caps        *caps
	failures    groupFailures
}

func newRemovalQueue(caps *caps) *removalQueue {
	return &removalQueue{caps: caps, failures: groupFailures{}, waitingJobs: map[*Pod]bool{}}
}

// add takes the pods and Jobs that are due, in order.
func (q *removalQueue) add(pod *Pod) {
	if pod.Job() != nil {
		pod.run.remaining++
	}
	// The caller has withdrawn one of its pods.
	if pod.IsJob() && pod.run.remaining < len(pod.run.pods) {
		pod.Outcome, pod.detail = Deferred, &detail{cause: outsideOptions}
		return
	}
	if q.caps.admit(pod); pod.Outcome == WouldDelete {
		q.admit(pod)
	} else {
		q.deferred.add(pod)
	}
}

func (q *removalQueue) admit(pod *Pod) {
	if pod.IsJob() && pod.run.remaining > 0 {
		q.waitingJobs[pod] = true
	} else {
		q.admitted.add(pod)
	}
}

// next returns nil if nothing that has a place can be tried now.
func (q *removalQueue) next() (pod *Pod) {
	if len(q.readyJobs) > 0 {
		pod, q.readyJobs = q.readyJobs[0], q.readyJobs[1:]
		return pod
	}
	return q.admitted.take(q.failures, func(*Pod) bool { return true })
}

// untried returns what has a place, and has not been given out.
func (q *removalQueue) untried() []*Pod {
	return slices.Concat(q.admitted.front, q.admitted.back, q.readyJobs, slices.Collect(maps.Keys(q.waitingJobs)))
}

func (q *removalQueue) len() int { return q.admitted.len() + len(q.readyJobs) + len(q.waitingJobs) }

func (q *removalQueue) succeeded(pod *Pod) {
	if q.failures.addSuccess(pod) {
		q.admitted.reconsider()
		q.deferred.reconsider()
	}
}

// finished lets a Job follow its last pod. If a pod stays, the Job does too, and is returned.
func (q *removalQueue) finished(pod *Pod) (stays *Pod) {
	job := pod.Job()
	if job == nil || !job.isDue() {
		return nil
	}
	hasPlace := q.waitingJobs[job]
	if pod.Outcome != Deleted && pod.Outcome != Gone {
		delete(q.waitingJobs, job)
		if job.stayWith(pod); hasPlace && pod.Outcome != Deferred {
			q.stayed(job)
		}
		return job
	}
	if job.run.remaining--; job.run.remaining == 0 && hasPlace {
		delete(q.waitingJobs, job)
		q.readyJobs = append(q.readyJobs, job)
	}
	return nil
}

// stayed passes the place of a pod that was certainly not removed to a deferred one.
func (q *removalQueue) stayed(pod *Pod) {
	q.caps.count(pod, -1)
	next := q.deferred.take(q.failures, func(pod *Pod) bool { return pod.isDue() && q.caps.exceededBy(pod) == nil && !pod.waitsForPlace() })
	if next != nil {
		q.caps.count(next, 1)
		next.Outcome, next.detail = WouldDelete, nil
		q.admit(next)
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
