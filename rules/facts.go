package rules

import (
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// Facts is what a verdict may depend on besides the pod and the time. The zero
// value knows nothing, so whatever needs a look-up is undecided.
type Facts struct {
	// Find returns the answer to a look-up, or false if it has not been made.
	Find func(Lookup) (Answer, bool)
	// Self is the pod that is doing the sweep. With no namespace, its name
	// counts in every namespace.
	Self types.NamespacedName
	// Optional is set if Find also answers the look-ups that are Optional.
	Optional bool

	// jobs is set by an Evaluator that has been given the Jobs.
	jobs *jobRecords
}

// A Lookup asks about one of a pod's owners, its node, or the marks above it.
type Lookup struct {
	APIVersion, Kind string
	// Namespace is the pod's; whether it applies depends on the kind.
	Namespace, Name string
	UID             types.UID
	// Node asks whether the node of this name is there and ready.
	Node bool
	// State also asks whether the owner has finished. [Set.ReadOwner] answers
	// that from the whole object.
	State bool
	// ForGuard is set if only a guard asks. A failure then needs no warning: the
	// pod stays, as it would without the look-up, and its reason says why.
	ForGuard bool
	// Marks asks only for the marks on a Job, a CronJob or a Namespace. [ReadMarks]
	// answers that. An object that does not exist has none.
	Marks bool
	// Optional is set if the guard does without an answer that is Unavailable.
	// Only an [OptionalResolver] is asked for such a look-up.
	Optional bool
}

// An Answer is the result of a Lookup. The zero value decides nothing.
type Answer struct {
	// Present and Gone are both false if there was no answer; Problem says why.
	Present, Gone bool
	Problem       string
	// NotReady is set for a node that is present, with the time it became so.
	NotReady      bool
	NotReadySince time.Time
	// Finished is set for an owner that is present, with the time if it is known.
	// If an owner is present but its state cannot be told, Problem says why.
	Finished   bool
	FinishedAt time.Time
	Marks      Marks
	// Unavailable is set beside a Problem that no later attempt will cure: RBAC
	// forbids the read, the cluster has no such kind, or a dump lacks the object.
	Unavailable bool
}

func (a Answer) hasFinished() bool { return a.Present && a.Finished && a.Problem == "" }

func (a Answer) decided() bool { return a.Present || a.Gone }

// notLookedUp is the answer to a look-up that has not been made.
var notLookedUp = Answer{Problem: "not looked up"}

// find returns what is known. If the look-up has not been made, it is in wants.
func (e *evaluation) find(lookup Lookup) (answer Answer, wants []Lookup) {
	if e.facts.Find != nil {
		if answer, found := e.facts.Find(lookup); found {
			return answer, nil
		}
	}
	return notLookedUp, []Lookup{lookup}
}

// findOptional is for a guard that older roles have no permission for. If its
// answer does not count, the guard lets the pod go. Any other failure holds it.
func (e *evaluation) findOptional(lookup Lookup) (answer Answer, wants []Lookup, counts bool) {
	if !e.facts.Optional {
		return Answer{}, nil, false
	}
	lookup.Optional, lookup.ForGuard = true, true
	answer, wants = e.find(lookup)
	return answer, wants, !answer.Unavailable
}
