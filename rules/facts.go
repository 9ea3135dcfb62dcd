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
}

// A Lookup asks about one of a pod's owners, or about its node.
type Lookup struct {
	APIVersion, Kind string
	// Namespace is the pod's; whether it applies depends on the kind.
	Namespace, Name string
	UID             types.UID
	// Node asks whether the node of this name is there and ready.
	Node bool
}

// An Answer is the result of a Lookup. The zero value decides nothing.
type Answer struct {
	// Present and Gone are both false if there was no answer; Problem says why.
	Present, Gone bool
	Problem       string
	// NotReady is set for a node that is present, with the time it became so.
	NotReady      bool
	NotReadySince time.Time
}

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
