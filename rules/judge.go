package rules

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/duration"
)

// A Decision is what is to become of a pod.
type Decision uint8

// The decisions.
const (
	// Ignore means that no removing or reporting rule concerns the pod.
	Ignore Decision = iota
	// Keep means that a rule matched, but a guard or a keep rule holds the pod.
	Keep
	// Block means that the pod stays for want of an answer or of leave to take
	// off a finalizer.
	Block
	// Report means that only a report rule matched.
	Report
	// Delete removes a pod that is not running.
	Delete
	// Evict removes a pod that may be running, within its disruption budget.
	Evict
	// Force deletes with grace period 0, and takes the pod's finalizers off.
	Force
)

func (d Decision) String() string {
	return [...]string{"ignore", "keep", "block", "report", "delete", "evict", "force"}[d]
}

// Removes reports whether the decision is to remove the pod.
func (d Decision) Removes() bool { return d >= Delete }

// A Verdict is a decision with its grounds. It is final once it has no Wants,
// unless a Ranking keeps the pod.
type Verdict struct {
	Decision     Decision
	Rule, Reason string
	// Since is where the pod's age counts from.
	Since time.Time
	// Wants lists the look-ups that could change the verdict. Make them, and
	// judge again.
	Wants []Lookup

	places []place
}

// Judge decides about one pod.
func (set *Set) Judge(pod *corev1.Pod, facts Facts, now time.Time) Verdict {
	s := newSubject(pod, facts, now)
	v := set.judge(s)
	v.Wants = s.wants
	return v
}

func (set *Set) judge(s *subject) Verdict {
	v, doubtful := set.claim(s)
	if v.Decision == Ignore && !set.ranks {
		return v
	}

	var held, mayBeHeld match
	var places []place
	wanted, ranked := len(s.wants), false
	for _, r := range set.byAction[actionKeep] {
		m := s.match(r)
		ranked = ranked || r.newest > 0 && m.truth != no
		switch {
		case m.truth == unknown && mayBeHeld.rule == nil:
			mayBeHeld = m
		case m.truth == yes && r.newest > 0:
			places = append(places, place{rule: r, group: s.group(r), since: m.since, namesPod: held.rule == nil})
		case m.truth == yes && held.rule == nil:
			held = m
		}
	}
	// A pod that may be on its way out must not use up a place that would
	// otherwise protect another.
	if !doubtful && mayBeHeld.rule == nil && !s.terminating() {
		v.places = places
	}
	if !ranked && (v.Decision == Ignore || held.rule != nil) {
		s.wants = s.wants[:wanted]
	}

	switch {
	case v.Decision == Ignore:
	case held.rule != nil:
		v.Decision, v.Rule, v.Reason = Keep, held.rule.name, s.keptReason(held, v.Rule)
	case mayBeHeld.rule != nil && v.Decision != Keep:
		v.Decision, v.Reason = Block, "undecided whether the keep rule "+mayBeHeld.rule.name+" holds it: "+mayBeHeld.doubt
	}
	return v
}

// claim returns what the removing and reporting rules and the guards make of
// the pod, and whether that rests on something undecided.
func (set *Set) claim(s *subject) (v Verdict, doubtful bool) {
	// The force rule that cannot go ahead still outranks a delete rule, and so
	// does one that only might match: otherwise a failed look-up would remove more.
	var barred, unsure match
	for _, r := range set.byAction[actionForce] {
		m := s.match(r)
		if m.truth == no {
			continue
		}
		free := s.guarded(actionForce) == "" && len(s.foreignFinalizers(r)) == 0
		switch {
		case free && m.truth == yes:
			return s.verdict(m), false
		case !free && m.truth > barred.truth:
			barred = m
		case free && unsure.rule == nil:
			unsure = m
		}
	}
	if barred.rule != nil {
		return s.verdict(barred), barred.truth == unknown || unsure.rule != nil
	}

	m := s.firstMatch(set.byAction[actionDelete])
	if m.truth != yes && unsure.rule != nil {
		m = unsure
	}
	if m.truth == no {
		m = s.firstMatch(set.byAction[actionReport])
	}
	if m.truth == no {
		return Verdict{}, false
	}
	return s.verdict(m), m.truth == unknown
}

// firstMatch returns the first rule that matches, or else the first that might.
func (s *subject) firstMatch(rules []*rule) match {
	var best match
	for _, r := range rules {
		if m := s.match(r); m.truth == yes {
			return m
		} else if m.truth > best.truth {
			best = m
		}
	}
	return best
}

func (s *subject) foreignFinalizers(r *rule) []string {
	return slices.DeleteFunc(slices.Clone(s.pod.Finalizers), func(name string) bool {
		return slices.Contains(r.removeFinalizers, name)
	})
}

// verdict puts a rule that matches, or might, past the guards.
func (s *subject) verdict(m match) Verdict {
	r := m.rule
	v := Verdict{Rule: r.name, Since: m.since}
	if r.action.removes() {
		if v.Reason = s.guarded(r.action); v.Reason != "" {
			v.Decision = Keep
			return v
		}
	}
	if m.truth == unknown {
		v.Decision, v.Reason = Block, "undecided: "+m.doubt
		return v
	}
	v.Reason = s.matchReason(m)
	switch {
	case r.action == actionReport:
		v.Decision = Report
	case r.action == actionForce:
		v.Decision = Force
		if foreign := s.foreignFinalizers(r); len(foreign) > 0 {
			v.Decision, v.Reason = Block, "removeFinalizers does not name its finalizer "+strings.Join(foreign, ", ")
		}
	case s.phase&evictedPhases != 0:
		v.Decision = Evict
	default:
		v.Decision = Delete
	}
	return v
}

// matchReason reads like "Failed, age 3d, past 1d; reason Evicted".
func (s *subject) matchReason(m match) string {
	reason := s.phaseName()
	if s.terminating() {
		reason += " and terminating"
	} else if s.phase == phasePending && !m.rule.has("reason") {
		for c := range s.containers() {
			if waiting := c.State.Waiting; waiting != nil && waiting.Reason != "" {
				reason += " (" + waiting.Reason + ")"
				break
			}
		}
	}
	if !m.since.IsZero() {
		reason += ", age " + duration.Age(s.now.Sub(m.since))
	}
	if limit, fromTTL := s.ageLimit(m.rule); fromTTL {
		reason += ", past its " + ttlAnnotation + " of " + duration.Format(limit)
	} else if limit > 0 {
		reason += ", past " + duration.Format(limit)
	}
	return reason + m.cited
}

func (s *subject) keptReason(held match, against string) string {
	reason := "a keep rule holds it against " + against
	if held.rule.keepFor > 0 {
		reason += " until the age of " + duration.Format(held.rule.keepFor)
	}
	return reason + held.cited
}
