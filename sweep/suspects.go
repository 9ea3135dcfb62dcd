package sweep

import (
	"slices"
	"time"
)

const (
	// refusalGrace is how long quick refusals are put up with. Until then they
	// cost little, and every pod keeps its turn.
	refusalGrace = 5 * time.Second
	maxSuspects  = 64
	// recentSuccesses is how many removals a new suspect is checked against.
	recentSuccesses = 16
)

// The numbers of failures whose common traits make a suspect. Three name one
// workload. If others still fail, more name the budget or webhook behind them all.
var (
	localSamples  = []int{3, 9, 27}
	globalSamples = []int{12, 48}
)

// suspects learns which pods are likely to be refused or to hang, from what the
// pods that did have in common. It needs no permission to read budgets or webhooks.
type suspects struct {
	// pods is the whole queue, oldest first. An index into it is a position.
	pods []*Pod
	list []suspect
	// failures are gathered for each namespace, each node, and the whole run.
	failures  map[pattern]*failureSample
	succeeded []int
	// from is when the suspects start to count. It is zero before any failure.
	from time.Time
}

// A suspect covers only the pods before a position, since pods that cannot be
// removed pile up at the old end.
type suspect struct {
	pattern
	before int
}

type failureSample struct {
	count int
	// common and oldest have an item for each sample size.
	common [3]pattern
	oldest [3]int
}

func (s *suspects) matches(position int) bool {
	return slices.ContainsFunc(s.list, func(x suspect) bool { return position < x.before && x.matches(s.pods[position]) })
}

// noMoreSuspect reports whether every suspect that fits a pod also fits the other.
func (s *suspects) noMoreSuspect(pod, other *Pod) bool {
	return !slices.ContainsFunc(s.list, func(x suspect) bool { return x.matches(pod) && !x.matches(other) })
}

// holdsBack reports whether a pod should wait behind the others.
func (s *suspects) holdsBack(position int) bool {
	return len(s.list) > 0 && !time.Now().Before(s.from) && s.matches(position)
}

// failed counts a pod that was refused, or that was costly: it hung, or used up
// a slot under the cap.
func (s *suspects) failed(position int, at step, costly bool) {
	if costly {
		s.from = time.Now()
	} else if s.from.IsZero() {
		s.from = time.Now().Add(refusalGrace)
	}
	if s.matches(position) {
		return
	}
	// A log comes from the pod's node. A removal passes its namespace's budgets and webhooks.
	local := pattern{namespace: s.pods[position].Namespace}
	if at == archiving {
		local = pattern{node: s.pods[position].traits.node}
	}
	s.sample(local, localSamples, position)
	s.sample(pattern{}, globalSamples, position)
}

func (s *suspects) sample(group pattern, sizes []int, position int) {
	if s.failures == nil {
		s.failures = map[pattern]*failureSample{}
	}
	if s.failures[group] == nil {
		s.failures[group] = &failureSample{}
	}
	f, own := s.failures[group], patternOf(s.pods[position])
	for i, size := range sizes {
		if f.count%size == 0 {
			f.common[i], f.oldest[i] = own, position
		}
		f.common[i], f.oldest[i] = f.common[i].common(own), min(f.oldest[i], position)
		if (f.count+1)%size == 0 {
			s.add(f.common[i], f.oldest[i])
		}
	}
	f.count++
}

// add drops a pattern that also fits a pod which went well among the failures.
func (s *suspects) add(p pattern, oldestFailure int) {
	if !slices.ContainsFunc(s.succeeded, func(position int) bool { return position > oldestFailure && p.matches(s.pods[position]) }) {
		s.list = append(s.list[max(len(s.list)+1-maxSuspects, 0):], suspect{p, len(s.pods)})
	}
}

// clear counts a pod that was removed promptly, and reports whether that has
// narrowed a suspect.
func (s *suspects) clear(position int) (narrowed bool) {
	s.succeeded = append(s.succeeded[max(len(s.succeeded)+1-recentSuccesses, 0):], position)
	for i := range s.list {
		if x := &s.list[i]; position < x.before && x.matches(s.pods[position]) {
			x.before, narrowed = position, true
		}
	}
	return narrowed
}
