package sweep

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podsweep/rules"
)

const (
	// maxWaiting bounds the pods held in memory until their look-ups are made.
	maxWaiting = 256
	// maxShared bounds the table of strings that the records share.
	maxShared     = 4096
	progressEvery = 100
)

// A scan judges the pods of one list, by one or more rule sets at once.
type scan struct {
	planner *planner
	now     time.Time
	tallies []tally

	waiting []*corev1.Pod
	wants   []rules.Lookup
	// verdicts is scratch space, one for each tally.
	verdicts []rules.Verdict
}

// A tally is what one rule set makes of one list.
type tally struct {
	set     *rules.Set
	pods    []*Pod
	ranking rules.Ranking
}

func (p *planner) scan(ctx context.Context, q query) (*scan, error) {
	s := &scan{planner: p, now: p.opts.At}
	for _, set := range p.sets {
		s.tallies = append(s.tallies, tally{set: set})
	}
	err := p.source.eachPod(ctx, q, func(pod *corev1.Pod, following int) error {
		if s.now.IsZero() {
			// By now the server's clock is known too.
			s.now = p.source.now()
		}
		if p.covers(pod.Namespace) {
			p.countPod(pod, following)
			s.judge(pod)
		}
		if len(s.waiting) >= maxWaiting {
			return s.settle(ctx)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return s, s.settle(ctx)
}

// judge records a pod, or sets it aside until its look-ups are made.
func (s *scan) judge(pod *corev1.Pod) {
	wanted := len(s.wants)
	s.verdicts = s.verdicts[:0]
	for i := range s.tallies {
		v := s.tallies[i].set.Judge(pod, s.planner.facts, s.now)
		s.verdicts, s.wants = append(s.verdicts, v), append(s.wants, v.Wants...)
	}
	if len(s.wants) > wanted {
		s.waiting = append(s.waiting, pod)
		return
	}
	for i, v := range s.verdicts {
		t := &s.tallies[i]
		t.ranking.Add(pod, v)
		if v.Decision != rules.Ignore {
			t.pods = append(t.pods, &Pod{
				Namespace: s.planner.share(pod.Namespace), Name: pod.Name, UID: pod.UID,
				Rule: v.Rule, Outcome: plannedOutcome(v.Decision), Since: v.Since,
				verdict: s.planner.share(v.Reason), resourceVersion: pod.ResourceVersion, decision: v.Decision,
			})
		}
	}
}

// settle makes the look-ups that pods wait for, and judges those pods again.
func (s *scan) settle(ctx context.Context) error {
	for len(s.waiting) > 0 {
		waiting := s.waiting
		s.planner.finder.lookUp(ctx, s.wants)
		s.waiting, s.wants = nil, nil
		for _, pod := range waiting {
			s.judge(pod)
		}
	}
	return context.Cause(ctx)
}

// ranked returns the records, with those among the newest kept.
func (t *tally) ranked() []*Pod {
	kept := t.ranking.Kept()
	for _, pod := range t.pods {
		if retention := kept[pod.key()]; retention != nil {
			pod.decision, pod.Outcome, pod.Rule, pod.verdict = rules.Keep, Kept, retention.Rule, retention.Reason
		}
	}
	return t.pods
}

// share returns one copy of a string that thousands of records may repeat.
func (p *planner) share(s string) string {
	if shared, ok := p.shared[s]; ok {
		return shared
	}
	if len(p.shared) >= maxShared {
		clear(p.shared)
	}
	p.shared[s] = s
	return s
}
