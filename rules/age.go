package rules

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/duration"
)

const ttlAnnotation = "podsweep/ttl"

// usable returns the zero time for the 1970 that runtimes write when they do
// not know a time. Taken at its word, it would make any pod ancient.
func usable(t time.Time) time.Time {
	if t.Unix() < 366*24*60*60 {
		return time.Time{}
	}
	return t
}

// A latest is the latest usable time seen so far.
type latest struct{ time.Time }

func (l *latest) see(t time.Time) {
	if t = usable(t); t.After(l.Time) {
		l.Time = t
	}
}

func (l *latest) seeOptional(t *metav1.Time) {
	if t != nil {
		l.see(t.Time)
	}
}

// workEnded returns when the pod's age starts if no symptom moves it. It is
// never before the pod's creation, whatever a node's clock said.
func workEnded(pod *corev1.Pod, phase phaseSet) time.Time {
	var end latest
	end.see(pod.CreationTimestamp.Time)
	status := &pod.Status
	switch {
	case pod.DeletionTimestamp != nil && !usable(pod.DeletionTimestamp.Time).IsZero():
		end.see(pod.DeletionTimestamp.Time)
	case phase == phasePending:
		end.seeConditions(status)
		for i := range status.InitContainerStatuses {
			if c := (container{&status.InitContainerStatuses[i], true}); c.succeededInit() {
				end.see(c.State.Terminated.FinishedAt.Time)
			}
		}
		// One container may do its work while another never starts.
		for i := range status.ContainerStatuses {
			end.seeState(status.ContainerStatuses[i].State)
		}
	case phase&evictedPhases != 0 && status.StartTime != nil && !usable(status.StartTime.Time).IsZero():
		end.see(status.StartTime.Time)
	default:
		end.seeEverything(pod)
	}
	return end.Time
}

func (l *latest) seeConditions(status *corev1.PodStatus) {
	for i := range status.Conditions {
		l.see(status.Conditions[i].LastTransitionTime.Time)
	}
}

func (l *latest) seeEverything(pod *corev1.Pod) {
	status := &pod.Status
	l.seeOptional(status.StartTime)
	l.seeConditions(status)
	for _, statuses := range [][]corev1.ContainerStatus{status.InitContainerStatuses, status.ContainerStatuses, status.EphemeralContainerStatuses} {
		for i := range statuses {
			l.seeState(statuses[i].State)
			l.seeState(statuses[i].LastTerminationState)
		}
	}
	// A pod that the kubelet turned away records its end nowhere else.
	for i := range pod.ManagedFields {
		if entry := &pod.ManagedFields[i]; entry.Subresource == "status" {
			l.seeOptional(entry.Time)
		}
	}
}

func (l *latest) seeState(state corev1.ContainerState) {
	if state.Running != nil {
		l.see(state.Running.StartedAt.Time)
	}
	if state.Terminated != nil {
		l.see(state.Terminated.StartedAt.Time)
		l.see(state.Terminated.FinishedAt.Time)
	}
}

// An onset gathers when the symptoms of the rule under test began.
type onset struct {
	began latest
	// undated names a symptom that has no time.
	undated string
}

// since returns where age counts from under r. With a doubt it is only the
// earliest that this can be.
func (s *subject) since(r *rule) (since time.Time, doubt string) {
	start := latest{s.workEnded}
	switch {
	case r.fromCreation:
		start.Time = usable(s.pod.CreationTimestamp.Time)
	case !s.finished():
		start.see(s.onset.began.Time)
		if s.onset.undated != "" && !s.terminating() {
			return start.Time, "nothing records since when " + s.onset.undated + " holds"
		}
	}
	if start.IsZero() {
		return start.Time, "the pod records no time to count its age from"
	}
	return start.Time, ""
}

// reaches tests whether the pod is at least as old as limit.
func (s *subject) reaches(r *rule, limit time.Duration) finding {
	since, doubt := s.since(r)
	age := s.now.Sub(since)
	if doubt != "" && (since.IsZero() || age >= limit) {
		return undecided(doubt)
	}
	s.watch(since.Add(limit))
	return s.saw(age >= limit, func() string {
		if age < 0 {
			return "age counts from " + since.UTC().Format(time.RFC3339) + ", which is still to come"
		}
		return duration.Age(age) + " since " + since.UTC().Format(time.RFC3339)
	})
}

func readAgeFrom(v value, r *rule) test {
	r.fromCreation = v.choice("created") != ""
	return nil
}

func readOlderThan(v value, r *rule) test {
	r.olderThan = v.duration()
	return func(s *subject) finding {
		limit, fromTTL := s.ageLimit(r)
		f := s.reaches(r, limit)
		if fromTTL && s.explaining() {
			f.found += ", against " + ttlAnnotation + " " + duration.Format(limit)
		}
		return f
	}
}

// ageLimit returns the rule's olderThan, or the pod's own time to live.
func (s *subject) ageLimit(r *rule) (limit time.Duration, fromTTL bool) {
	if r.action != actionDelete || !s.hasTTL || s.ttlError != nil {
		return r.olderThan, false
	}
	// A pod may not talk a rule into killing it early, unless the rule invites that.
	if !s.finished() && s.ttl < r.olderThan && !demandsKey(r.annotations, ttlAnnotation) {
		return r.olderThan, false
	}
	return s.ttl, true
}

func readFor(v value, r *rule) test {
	r.keepFor = v.duration()
	return func(s *subject) finding {
		f := s.reaches(r, r.keepFor)
		f.truth = f.truth.not()
		return f
	}
}
