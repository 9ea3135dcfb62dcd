package sweep

import (
	"iter"
	"math/rand/v2"
	"slices"
	"time"
)

const (
	// probeEvery gives the held-back pods one removal in so many, while others wait.
	probeEvery = 8
	// Once only held-back pods are left, the run goes on until this time has passed,
	// this many were tried with no success, and the search has reached the youngest.
	giveUpAfter = 20 * time.Second
	minProbes   = 8
)

// A queue decides which pod goes next: the oldest, unless it is like others that
// were refused or hung. It keeps to the cap and to the concurrency. It is not
// safe for concurrent use.
type queue struct {
	suspects
	// waiting and heldBack hold positions, in order.
	waiting, heldBack []int
	postponed         []*task
	// slots is what is left of the cap. A task holds one until it has finished.
	slots, concurrency int
	// A task in flight is active until it stalls.
	active, stalled int
	probes          probes
}

// A task is one pod on its way.
type task struct {
	pod      *Pod
	position int
	// probe is set for a held-back pod.
	probe, stalled bool
	// halvings is the step of the search that picked a probe.
	halvings int
	// resumeAt is when a postponed task goes on.
	resumeAt time.Time
}

// probes is the state of the sampling of held-back pods.
type probes struct {
	inFlight, active int
	// othersSince counts the other pods that started after the latest probe.
	othersSince int
	// failures counts from the latest success of a probe.
	failures int
	// halvings is how far the search for the youngest has gone. It is apart from
	// failures, since many probes that fail at once would make it skip its steps.
	halvings int
	// restart is where that search begins: a step before the one that last found a healthy pod.
	restart int
	// slow is a pod that was removed, but late, while no probe has failed since.
	// Its like need not go one at a time.
	slow *Pod
	// aloneSince is when only held-back pods were left, or one was last removed.
	aloneSince time.Time
}

func newQueue(pods []*Pod, slots, concurrency int) *queue {
	q := &queue{suspects: suspects{pods: pods}, waiting: make([]int, len(pods)), slots: slots, concurrency: concurrency}
	for i := range q.waiting {
		q.waiting[i] = i
	}
	return q
}

// next returns the task to start now, or nil.
func (q *queue) next() *task {
	// A quarter stays free, so that healthy pods go on if the active ones all hang.
	if q.active >= (3*(q.concurrency-q.stalled)+3)/4 {
		return nil
	}
	var t *task
	if len(q.postponed) > 0 && !time.Now().Before(q.postponed[0].resumeAt) {
		t, q.postponed = q.postponed[0], q.postponed[1:]
	} else if t = q.take(); t == nil {
		return nil
	}
	if q.active++; t.probe {
		q.probes.inFlight, q.probes.active = q.probes.inFlight+1, q.probes.active+1
	}
	return t
}

func (q *queue) take() *task {
	// For the same reason, the active tasks hold at most half of a cap that is short.
	if q.slots <= 0 || q.active >= q.slots && q.untried() > q.slots {
		return nil
	}
	for len(q.waiting) > 0 && q.holdsBack(q.waiting[0]) {
		q.waiting, q.heldBack = q.waiting[1:], append(q.heldBack, q.waiting[0])
	}
	t := &task{probe: q.probeIsDue()}
	switch {
	case t.probe:
		t.halvings = q.probes.halvings
		t.position, q.probes.othersSince = q.takeHeldBack(), 0
	case len(q.waiting) > 0:
		t.position, q.waiting = q.waiting[0], q.waiting[1:]
		q.probes.othersSince, q.probes.aloneSince = q.probes.othersSince+1, time.Time{}
	default:
		return nil
	}
	t.pod, q.slots = q.pods[t.position], q.slots-1
	return t
}

func (q *queue) probeIsDue() bool {
	p := &q.probes
	switch {
	case len(q.heldBack) == 0:
		return false
	case len(q.waiting) > 0:
		return p.inFlight == 0 && p.othersSince >= probeEvery-1
	case p.aloneSince.IsZero():
		p.aloneSince, p.halvings = time.Now(), p.restart
	}
	if p.slow != nil && q.oldestLikeSlow() < 0 {
		p.slow = nil
	}
	searching := len(q.heldBack)>>p.halvings > 0
	return p.slow != nil || p.active == 0 && (searching || p.failures < minProbes || time.Since(p.aloneSince) < giveUpAfter)
}

// takeHeldBack takes the oldest. After each failure it goes half of the way to
// the youngest, where healthy pods would be, and from there on picks at random.
func (q *queue) takeHeldBack() int {
	i := rand.IntN(len(q.heldBack))
	if q.probes.slow != nil {
		i = max(q.oldestLikeSlow(), 0)
	} else if fromEnd := len(q.heldBack) >> q.probes.halvings; fromEnd > 0 {
		i, q.probes.halvings = len(q.heldBack)-fromEnd, q.probes.halvings+1
	}
	position := q.heldBack[i]
	q.heldBack = slices.Delete(q.heldBack, i, i+1)
	return position
}

// oldestLikeSlow returns an index into heldBack, or -1.
func (q *queue) oldestLikeSlow() int {
	return slices.IndexFunc(q.heldBack, func(position int) bool { return q.noMoreSuspect(q.pods[position], q.probes.slow) })
}

// stall notes that a task has had no answer for a while.
func (q *queue) stall(t *task, at step) {
	t.stalled, q.active, q.stalled = true, q.active-1, q.stalled+1
	if !t.probe {
		q.failed(t.position, at, true)
	} else if q.probes.active--; q.probes.slow == nil {
		q.probes.failures++
	}
}

func (q *queue) leaveFlight(t *task) {
	if t.stalled {
		q.stalled--
	} else if q.active--; t.probe {
		q.probes.active--
	}
	if t.probe {
		q.probes.inFlight--
	}
}

// postpone frees a task's worker, but not its slot.
func (q *queue) postpone(t *task, until time.Time) {
	q.leaveFlight(t)
	t.stalled, t.resumeAt = false, until
	i, _ := slices.BinarySearchFunc(q.postponed, until.Add(1), func(other *task, at time.Time) int { return other.resumeAt.Compare(at) })
	q.postponed = slices.Insert(q.postponed, i, t)
}

// A taskEnd is what the queue needs to know of a finished task.
type taskEnd struct {
	// spent is false if the pod certainly stays, and its slot comes back.
	spent bool
	// A task that is neither, such as for a pod that was gone, shows nothing.
	removed, refused bool
	at               step
}

func (q *queue) finish(t *task, end taskEnd) {
	if q.leaveFlight(t); !end.spent {
		q.slots++
	}
	if end.removed && t.probe {
		q.probes.restart = max(t.halvings-1, 0)
	}
	switch p := &q.probes; {
	case end.refused && t.probe:
		if p.slow = nil; !t.stalled {
			p.failures++
		}
	case end.refused && !t.stalled:
		q.failed(t.position, end.at, end.spent)
	case end.removed && t.stalled:
		p.slow, p.failures, p.aloneSince = t.pod, 0, time.Time{}
	case end.removed && q.clear(t.position):
		// The held-back pods get their turns again, unless another suspect covers them.
		p.slow, p.failures, p.halvings, p.aloneSince = nil, 0, p.restart, time.Time{}
		q.waiting, q.heldBack = append(q.heldBack, q.waiting...), nil
	}
}

func (q *queue) untried() int { return len(q.waiting) + len(q.heldBack) }

func (q *queue) inFlight() int { return q.active + q.stalled }

// expected is how many more pods will be dealt with if all goes well.
func (q *queue) expected() int { return q.inFlight() + len(q.postponed) + min(q.slots, q.untried()) }

// rest yields the pods that were not dealt with.
func (q *queue) rest() iter.Seq[*Pod] {
	return func(yield func(*Pod) bool) {
		positions := slices.Concat(q.heldBack, q.waiting)
		for _, t := range q.postponed {
			positions = append(positions, t.position)
		}
		for _, position := range positions {
			if !yield(q.pods[position]) {
				return
			}
		}
	}
}
