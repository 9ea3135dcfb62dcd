package rules

import (
	"time"

	"podsweep/internal/duration"
	"podsweep/internal/podstate"
)

const ttlAnnotation = "podsweep/ttl"

// ageStart returns where age counts from under r. If that is not known, unknown
// says why, and since is only the earliest that it can be.
func (in input) ageStart(r *rule) (since time.Time, unknown detail) {
	since = in.pod.AgeStart
	switch {
	case r.fromCreation:
		since = podstate.Usable(in.pod.CreationTimestamp.Time)
	case !in.pod.Finished():
		if in.symptomsBegan.After(since) {
			since = in.symptomsBegan
		}
		if in.undatedSymptom != nil && !in.pod.Terminating() {
			return since, symptomUndated{in.undatedSymptom}
		}
	}
	if since.IsZero() {
		return since, undated{in.job != nil}
	}
	return since, nil
}

// asOldAs tests whether the pod is at least as old as limit.
func (in input) asOldAs(r *rule, limit time.Duration) finding {
	since, unknown := in.ageStart(r)
	due := since.Add(limit)
	oldEnough := !in.now.Before(due)
	if unknown != nil && (since.IsZero() || oldEnough) {
		return undecidedBy(unknown)
	}
	return finding{truth: truthOf(oldEnough), turnsAt: due}
}

func (in input) describeAge(r *rule) string {
	since, _ := in.ageStart(r)
	if since.After(in.now) {
		return "age counts from " + timestamp(since) + ", which is still to come"
	}
	return duration.Age(in.now.Sub(since)) + " since " + timestamp(since)
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func readAgeFrom(v value, r *rule) check {
	r.fromCreation = v.choice("created") != ""
	return check{}
}

func readOlderThan(v value, r *rule) check {
	r.olderThan = v.duration()
	return check{
		test: func(in input) finding {
			limit, _ := in.ageLimit(r)
			return in.asOldAs(r, limit)
		},
		describe: func(in input, f finding) string {
			age := f.foundOr(in.describeAge(r))
			if limit, fromTTL := in.ageLimit(r); fromTTL {
				return age + ", against " + ttlAnnotation + " " + duration.Format(limit)
			}
			return age
		},
	}
}

// ageLimit returns the rule's olderThan, or the pod's own time to live. As a
// label, or on a Job, that can only lengthen the wait.
func (e *evaluation) ageLimit(r *rule) (limit time.Duration, fromTTL bool) {
	if e.job != nil {
		if ttl, _ := longestTTL(&e.job.ObjectMeta); ttl > r.olderThan && r.action.removes() {
			return ttl, true
		}
		return r.olderThan, false
	}
	limit, fromTTL = e.annotatedAgeLimit(r)
	if ttl, err := e.ttlLabel(); err == nil && ttl > limit && r.action == actionDelete {
		return ttl, true
	}
	return limit, fromTTL
}

func (e *evaluation) annotatedAgeLimit(r *rule) (limit time.Duration, fromTTL bool) {
	if !e.hasTTL || e.ttlError != nil || r.action != actionDelete {
		return r.olderThan, false
	}
	// An annotation must not end a live pod early, unless the rule selects on it.
	if !e.pod.Finished() && e.ttl < r.olderThan && !demandsKey(r.annotations, ttlAnnotation) {
		return r.olderThan, false
	}
	return e.ttl, true
}

func readFor(v value, r *rule) check {
	r.keepFor = v.duration()
	return check{
		test: func(in input) finding {
			f := in.asOldAs(r, r.keepFor)
			f.truth = f.truth.not()
			return f
		},
		describe: func(in input, f finding) string { return f.foundOr(in.describeAge(r)) },
	}
}
