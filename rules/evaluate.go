package rules

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/duration"
)

// A truth has three values, ordered so that "and" is min and "or" is max.
type truth int8

const (
	no truth = iota
	unknown
	yes
)

func (t truth) not() truth { return yes - t }

func (t truth) String() string { return [...]string{"no", "undecided", "yes"}[t] }

// A finding is the result of one condition.
type finding struct {
	truth truth
	// found is the value seen. Most findings are never shown, so it is set
	// only for an explanation, a doubt, or a fact that the reason cites.
	found string
	// since is when a symptom began, if that is recorded.
	since time.Time
}

func undecided(doubt string) finding { return finding{truth: unknown, found: doubt} }

// add records one place where a symptom shows. The latest dates it.
func (f *finding) add(found string, since time.Time) {
	if since = usable(since); f.truth == no || since.After(f.since) {
		*f = finding{yes, found, since}
	}
}

// A subject is one pod while it is being judged.
type subject struct {
	pod   *corev1.Pod
	facts Facts
	now   time.Time

	phase     phaseSet
	workEnded time.Time
	hasTTL    bool
	ttl       time.Duration
	ttlError  error
	cel       celInput

	onset onset
	wants []Lookup
	// trace is nil unless the verdict is to be explained.
	trace *trace
}

func newSubject(pod *corev1.Pod, facts Facts, now time.Time) *subject {
	s := &subject{pod: pod, facts: facts, now: now, phase: phaseOf(pod.Status.Phase)}
	s.workEnded = workEnded(pod, s.phase)
	if ttl, ok := pod.Annotations[ttlAnnotation]; ok {
		s.hasTTL = true
		s.ttl, s.ttlError = duration.Parse(ttl)
	}
	return s
}

func (s *subject) explaining() bool { return s.trace != nil }

// saw returns a finding whose value is worth showing only in an explanation.
func (s *subject) saw(holds bool, found func() string) finding {
	var f finding
	if holds {
		f.truth = yes
	}
	if s.explaining() {
		f.found = found()
	}
	return f
}

// cite returns a finding that, if it holds, belongs in the verdict's reason.
func (s *subject) cite(holds bool, found func() string) finding {
	if holds {
		return finding{truth: yes, found: found()}
	}
	return s.saw(false, found)
}

// orElse returns hit if it holds, and otherwise says what is there instead.
func (s *subject) orElse(hit finding, instead func() string) finding {
	if hit.truth == yes {
		return hit
	}
	return s.saw(false, instead)
}

// A match is the result of one rule.
type match struct {
	rule  *rule
	truth truth
	since time.Time
	// cited holds the findings for the reason; doubt, the first undecided one.
	cited, doubt string
}

// match tests a rule and its exemptions. Look-ups count as wanted only if the
// rule could still hold, so no request is spent on a pod that fails otherwise.
func (s *subject) match(r *rule) match {
	wanted := len(s.wants)
	m := s.meets(r)
	for i := 0; i < len(r.unless) && (m.truth != no || s.explaining()); i++ {
		s.enterExemption(i)
		before := len(s.wants)
		exempt := s.meets(r.unless[i])
		if exempt.truth == no && !s.explaining() {
			s.wants = s.wants[:before]
		}
		if exempt.truth == unknown {
			m.doubt = cmp.Or(m.doubt, exempt.doubt)
		}
		m.truth = min(m.truth, exempt.truth.not())
	}
	if m.truth != unknown && !s.explaining() {
		s.wants = s.wants[:wanted]
	}
	return m
}

func (s *subject) meets(r *rule) match {
	m := match{rule: r, truth: yes}
	s.onset = onset{}
	for i := range r.conditions {
		c := &r.conditions[i]
		f := c.test(s)
		if s.explaining() {
			s.trace.note(c, f)
		}
		m.truth = min(m.truth, f.truth)
		switch {
		case f.truth == no && !s.explaining():
			return m
		case f.truth == no:
			continue
		case f.truth == unknown:
			m.doubt = cmp.Or(m.doubt, f.found)
		case f.found != "" && !s.explaining():
			m.cited += "; " + f.found
		}
		if c.key.symptom && f.since.IsZero() {
			s.onset.undated = c.key.name
		} else if c.key.symptom {
			s.onset.began.see(f.since)
		}
	}
	m.since, _ = s.since(r)
	return m
}
