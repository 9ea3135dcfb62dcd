package rules

import (
	"cmp"
	"time"
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/duration"
	"podsweep/internal/text"
)

// The guard in this file reads podsweep's marks on a pod's Job, on that Job's
// CronJob, and on its Namespace. Such a mark can only protect.

// Marks is what a Job, a CronJob or a Namespace passes on to its pods. The zero
// value is nothing.
type Marks struct{ handle unique.Handle[objectMarks] }

// objectMarks is the same for all the unmarked Jobs of a CronJob, so they share it.
type objectMarks struct {
	// object is a kind and a name, or empty if it has no mark.
	object string
	// keep is why its pods are kept, until keepEnds if that is set.
	keep     string
	keepEnds time.Time
	ttl      time.Duration

	cronJobName string
	cronJobUID  types.UID
}

var (
	jobKind     = ownerKind{kind: "job", group: "batch"}
	cronJobKind = ownerKind{kind: "cronjob", group: "batch"}
)

// ReadMarks gives the Marks for the Answer to a Lookup of marks.
func ReadMarks(kind string, object *metav1.ObjectMeta) Marks {
	var m objectMarks
	ttl, err := longestTTL(object)
	keep, misspelled := longestKeep(object, time.Time{}), misspelledMarkOn(object)
	switch m.ttl = ttl; {
	case keep.truth == yes && keep.turnsAt.IsZero():
		m.keep = " is " + keep.found.String()
	case err != nil:
		m.keep = ": " + ttlUnreadable{err}.String()
	case misspelled.truth == yes:
		m.keep = ": " + misspelled.found.String()
	case keep.truth == yes:
		m.keep, m.keepEnds = " is "+keep.found.String(), keep.turnsAt
	}
	if m.keep != "" || m.ttl > 0 {
		m.object = kind + " " + text.Clip(object.Name, maxWordBytes)
	}
	for _, ref := range object.OwnerReferences {
		if kind == "Job" && cronJobKind.matches(ref) {
			m.cronJobName, m.cronJobUID = ref.Name, ref.UID
		}
	}
	if m == (objectMarks{}) {
		return Marks{}
	}
	return Marks{unique.Make(m)}
}

func (m Marks) value() objectMarks {
	if m == (Marks{}) {
		return objectMarks{}
	}
	return m.handle.Value()
}

func marksOf(kind, namespace, name string, uid types.UID) Lookup {
	l := Lookup{APIVersion: "batch/v1", Kind: kind, Namespace: namespace, Name: name, UID: uid, Marks: true}
	if kind == "Namespace" {
		l.APIVersion = "v1"
	}
	return l
}

// markedAbove goes by the mark that protects longest. The pod's age counts from since.
func (e *evaluation) markedAbove(a action, since time.Time) finding {
	var longest finding
	var wants []Lookup
	consider := func(f finding) {
		outlasts := !longest.turnsAt.IsZero() && (f.turnsAt.IsZero() || f.turnsAt.After(longest.turnsAt))
		if f.truth > longest.truth || f.truth == yes && outlasts {
			longest = f
		}
	}
	read := func(kind, name string, uid types.UID) (m objectMarks) {
		answer, more, counts := e.findOptional(marksOf(kind, e.pod.Namespace, name, uid))
		switch wants = append(wants, more...); {
		case !counts:
		case !answer.decided():
			consider(undecidedBy(marksUnknown{kind, name, answer.Problem}))
		default:
			m = answer.Marks.value()
			consider(m.keeps(e.now))
			if a == actionDelete || e.job != nil {
				consider(m.delays(e.now, since))
			}
		}
		return m
	}
	for i := range e.pod.OwnerReferences {
		if ref := &e.pod.OwnerReferences[i]; e.job != nil && cronJobKind.matches(*ref) {
			read("CronJob", ref.Name, ref.UID)
		} else if jobKind.matches(*ref) {
			if job := read("Job", ref.Name, ref.UID); job.cronJobName != "" {
				read("CronJob", job.cronJobName, job.cronJobUID)
			}
		}
	}
	read("Namespace", e.pod.Namespace, "")
	longest.wants = wants
	return longest
}

func (m objectMarks) keeps(now time.Time) finding {
	if m.keep == "" || !m.keepEnds.IsZero() && !now.Before(m.keepEnds) {
		return finding{}
	}
	return finding{truth: yes, found: keptAbove{m.object, m.keep}, turnsAt: m.keepEnds}
}

func (m objectMarks) delays(now, since time.Time) finding {
	if end := cmp.Or(since, now).Add(m.ttl); m.ttl > 0 && now.Before(end) {
		return finding{truth: yes, found: delayedAbove{m.object, m.ttl, end}, turnsAt: end}
	}
	return finding{}
}

type (
	keptAbove    struct{ object, keep string }
	delayedAbove struct {
		object string
		ttl    time.Duration
		end    time.Time
	}
	marksUnknown struct{ kind, name, problem string }
)

func (d keptAbove) String() string { return "its " + d.object + d.keep }

func (d delayedAbove) String() string {
	return "its " + d.object + " is marked " + ttlAnnotation + "=" + duration.Format(d.ttl) + ", which ends at " + timestamp(d.end)
}

func (d marksUnknown) String() string {
	return "its " + d.kind + " " + text.Clip(d.name, maxWordBytes) + " may have a mark that protects it: " + d.problem
}
