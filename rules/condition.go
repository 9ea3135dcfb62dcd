package rules

import (
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/duration"
	"podsweep/internal/podstate"
)

// A check is what a condition and a guard have in common.
type check struct {
	// test looks at the pod and the facts. It changes nothing.
	test func(input) finding
	// describe says what test saw. Only an explanation calls it, so test does
	// not have to build text that is seldom shown.
	describe func(input, finding) string
	// needs, if set, adds the permissions for the look-ups that test may want.
	needs func(*Needs, *Set, *rule)
	// alwaysHolds is true if the value, such as the glob *, fits every pod.
	alwaysHolds bool
}

// A condition is one key of a rule, with its value compiled.
type condition struct {
	check
	key *key
	// want is the value as it was written.
	want string
}

// A truth has three values, ordered so that "and" is min and "or" is max.
type truth int8

const (
	no truth = iota
	undecided
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

func (t truth) not() truth { return yes - t }

func (t truth) String() string { return [...]string{"no", "undecided", "yes"}[t] }

// A finding is the result of a check.
type finding struct {
	truth truth
	// found goes into the verdict's reason. An undecided finding must have it.
	found detail
	// symptom is set by a check whose key is a symptom only for some values.
	symptom bool
	// since is when a symptom began, if that is recorded.
	since time.Time
	// turnsAt is when time alone changes the truth, if it ever does.
	turnsAt time.Time
	// wants lists the look-ups that the check needed and did not have.
	wants []Lookup
}

func holdsIf(holds bool) finding { return finding{truth: truthOf(holds)} }

func holdsBecause(found detail) finding { return finding{truth: yes, found: found} }

func undecidedBy(cause detail) finding { return finding{truth: undecided, found: cause} }

func (f finding) foundOr(otherwise string) string {
	if f.found == nil {
		return otherwise
	}
	return f.found.String()
}

// fromPod makes a describe function that shows what the test found, or else a
// part of the pod.
func fromPod(part func(*podstate.Pod) string) func(input, finding) string {
	return func(in input, f finding) string { return f.foundOr(part(&in.pod)) }
}

// An evaluation is one pod or Job, with the facts and the time by which it is judged.
type evaluation struct {
	set    *Set
	rules  *ruleIndex
	guards []guard
	// If job is set, pod stands for it.
	pod   podstate.Pod
	job   *batchv1.Job
	facts Facts
	now   time.Time

	hasTTL   bool
	ttl      time.Duration
	ttlError error
}

func (set *Set) newEvaluation(pod *corev1.Pod, facts Facts, now time.Time) *evaluation {
	e := &evaluation{set: set, rules: &set.forPods, guards: guards, pod: podstate.Of(pod), facts: facts, now: now}
	if ttl, ok := pod.Annotations[ttlAnnotation]; ok {
		e.hasTTL = true
		e.ttl, e.ttlError = duration.Parse(ttl)
	}
	return e
}

func (set *Set) newJobEvaluation(job *batchv1.Job, facts Facts, now time.Time) *evaluation {
	return &evaluation{set: set, rules: &set.forJobs, guards: jobGuards, pod: podstate.OfJob(job), job: job, facts: facts, now: now}
}

// An input is all that a check may depend on. Besides the evaluation, that is
// when the rule's earlier symptoms began, because the age counts from there.
type input struct {
	*evaluation
	symptomsBegan time.Time
	// undatedSymptom is a symptom that has no recorded time.
	undatedSymptom *key
}

// after returns the input for the condition that follows c.
func (in input) after(c *condition, f *finding) input {
	switch {
	case !c.key.symptom && !f.symptom || f.truth == no:
	case f.since.IsZero():
		in.undatedSymptom = c.key
	case f.since.After(in.symptomsBegan):
		in.symptomsBegan = f.since
	}
	return in
}
