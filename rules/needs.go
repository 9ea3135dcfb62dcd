package rules

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podsweep/internal/podstate"
)

// Needs is what a sweep by a Set asks of the cluster, besides listing pods.
type Needs struct {
	Delete, Evict, RemoveFinalizers, Nodes bool
	ListJobs, DeleteJobs                   bool
	// Owners are the resources of the owners that a sweep may look up.
	Owners []schema.GroupResource
	// OtherOwners are the further kinds that it may look up, but whose resources
	// no owner entry gives.
	OtherOwners []string
}

// Needs collects what the actions, the conditions and the guards can ask for.
func (set *Set) Needs() Needs {
	var needs Needs
	for _, r := range set.rules {
		needs.Delete = needs.Delete || r.action.removes()
		needs.ListJobs, needs.DeleteJobs = needs.ListJobs || r.forJobs, needs.DeleteJobs || r.forJobs && r.action.removes()
		needs.Evict = needs.Evict || r.action == actionDelete && r.phases&podstate.MayBeRunning != 0
		needs.RemoveFinalizers = needs.RemoveFinalizers || len(r.removeFinalizers) > 0
		for _, clause := range append([]*rule{r}, r.unless...) {
			for _, c := range clause.conditions {
				needs.add(c.check, set, clause)
			}
		}
		for _, g := range guards {
			if !r.forJobs && slices.Contains(g.stops, r.action) {
				needs.add(g.check, set, r)
			}
		}
	}
	return needs
}

func (n *Needs) add(c check, set *Set, r *rule) {
	if c.needs != nil {
		c.needs(n, set, r)
	}
}

// addWorkloads adds the controllers of Kubernetes that own pods directly.
func (n *Needs) addWorkloads() {
	for _, builtIn := range builtInKinds {
		if builtIn.makesPods {
			n.Owners = appendNew(n.Owners, schema.GroupResource{Group: builtIn.group, Resource: builtIn.resource})
		}
	}
}

// addKind adds a kind that a rule names, given the entries for it.
func (n *Needs) addKind(kind ownerKind, entries ownerEntries) {
	known := false
	for _, builtIn := range builtInKinds {
		if builtIn.resource != "" && kind == (ownerKind{kind: builtIn.kind, group: builtIn.group}) {
			n.Owners, known = appendNew(n.Owners, schema.GroupResource{Group: builtIn.group, Resource: builtIn.resource}), true
		}
	}
	for _, e := range entries {
		if !e.resource.Empty() {
			n.Owners, known = appendNew(n.Owners, e.resource), true
		}
	}
	if !known {
		n.OtherOwners = appendNew(n.OtherOwners, kind.String())
	}
}

func (n *Needs) addEntries(entries ownerEntries, wanted func(*ownerEntry) bool) {
	for _, e := range entries {
		switch {
		case !wanted(e):
		case !e.resource.Empty():
			n.Owners = appendNew(n.Owners, e.resource)
		default:
			kind := parseOwnerKind(e.pattern)
			n.addKind(kind, builtInOwners().named(kind))
		}
	}
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
