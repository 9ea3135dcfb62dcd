package rules

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"podsweep/internal/podstate"
)

// Needs is what a sweep by a Set asks of the cluster, besides listing pods.
type Needs struct {
	Delete, Evict, RemoveFinalizers, Nodes bool
	// Owners are the built-in workloads that the rules may look up.
	Owners []schema.GroupResource
	// OtherOwners are the other kinds that the rules name and look up. Only a
	// cluster knows their resources.
	OtherOwners []string
}

// Needs collects what the actions, the conditions and the guards can ask for.
func (set *Set) Needs() Needs {
	var needs Needs
	for _, r := range set.rules {
		needs.Delete = needs.Delete || r.action.removes()
		needs.Evict = needs.Evict || r.action == actionDelete && r.phases&podstate.MayBeRunning != 0
		needs.RemoveFinalizers = needs.RemoveFinalizers || len(r.removeFinalizers) > 0
		for _, clause := range append([]*rule{r}, r.unless...) {
			for _, c := range clause.conditions {
				needs.add(c.check)
			}
		}
		for _, g := range guards {
			if slices.Contains(g.stops, r.action) {
				needs.add(g.check)
			}
		}
	}
	return needs
}

func (n *Needs) add(c check) {
	if c.needs != nil {
		c.needs(n)
	}
}

// addOwners takes no kinds to mean any owner.
func (n *Needs) addOwners(kinds []ownerKind) {
	others := slices.Clone(kinds)
	for _, builtIn := range builtInKinds {
		kind := ownerKind{kind: builtIn.kind, group: builtIn.group}
		if builtIn.resource == "" || !slices.Contains(kinds, kind) && (kinds != nil || !builtIn.makesPods) {
			continue
		}
		others = slices.DeleteFunc(others, func(other ownerKind) bool { return other == kind })
		if resource := (schema.GroupResource{Group: builtIn.group, Resource: builtIn.resource}); !slices.Contains(n.Owners, resource) {
			n.Owners = append(n.Owners, resource)
		}
	}
	for _, other := range others {
		if name := strings.TrimSuffix(other.kind+"."+other.group, "."); !slices.Contains(n.OtherOwners, name) {
			n.OtherOwners = append(n.OtherOwners, name)
		}
	}
}
