package survey

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A selector is the conditions of a drafted rule that say whose pods it is for.
type selector struct {
	labels []label
	// owner is a Kind.group, or "".
	owner     string
	ownerless bool
	stem      string
	manager   string
	// namespaces is a last resort, since the producer may come to others.
	namespaces []string
}

// matches is true if the selector may match a pod of the shape.
func (x selector) matches(s *shape) bool {
	for _, l := range x.labels {
		if value, found := s.value(l.key); !found || l.value != varies && l.value != value {
			return false
		}
	}
	return (x.owner == "" || strings.EqualFold(x.owner, s.owner)) && (!x.ownerless || !s.hasOwner) &&
		strings.HasPrefix(s.stem, x.stem) && (x.manager == "" || x.manager == s.manager) &&
		(x.namespaces == nil || slices.ContainsFunc(x.namespaces, func(name string) bool { return s.namespaces[name] > 0 }))
}

// conditions returns the selector as the keys of a rule.
func (x selector) conditions() (c conditions) {
	var requirements []string
	for _, l := range x.labels {
		if l.value == varies {
			requirements = append(requirements, l.key)
		} else {
			requirements = append(requirements, l.key+"="+l.value)
		}
	}
	c.Labels, c.OwnerKind, c.Namespace = strings.Join(requirements, ","), x.owner, x.namespaces
	if x.ownerless {
		c.Owner = "none"
	}
	// The loader takes ".*" for a regular expression.
	if c.PodName = x.stem; strings.HasSuffix(x.stem, ".") {
		c.PodName += "?*"
	} else if x.stem != "" {
		c.PodName += "*"
	}
	if x.manager != "" {
		c.When = "pod.metadata.?managedFields.orValue([]).exists(f, f.?manager.orValue('') == " + strconv.QuoteToASCII(x.manager) + ")"
	}
	return c
}

// A refinement narrows a selector by one condition that all of a producer's pods meet.
type refinement func(*selector)

// refinementsOf returns what the shapes share, the most lasting first.
func refinementsOf(shapes []*shape) (all []refinement) {
	first := shapes[0]
	every := func(holds func(*shape) bool) bool {
		return !slices.ContainsFunc(shapes, func(s *shape) bool { return !holds(s) })
	}
	var weak []refinement
	for _, l := range sharedLabels(shapes) {
		add := func(x *selector) { x.labels = append(slices.Clone(x.labels), l) }
		if saysNothing(l.key) {
			weak = append(weak, add)
		} else {
			all = append(all, add)
		}
	}
	if first.owner != "" && every(func(s *shape) bool { return s.owner == first.owner }) {
		all = append(all, func(x *selector) { x.owner = first.owner })
	}
	if stem := commonStem(shapes); stem != "" {
		all = append(all, func(x *selector) { x.stem = stem })
	}
	if first.manager != "" && every(func(s *shape) bool { return s.manager == first.manager }) {
		all = append(all, func(x *selector) { x.manager = first.manager })
	}
	if every(func(s *shape) bool { return !s.hasOwner }) {
		all = append(all, func(x *selector) { x.ownerless = true })
	}
	return append(all, weak...)
}

// A selection is a selector, and the exemptions that keep it off other producers' pods.
type selection struct {
	selector
	unless []selector
	// overlaps is set if it still matches some.
	overlaps bool
}

// maxExemptions keeps a drafted rule readable.
const maxExemptions = 40

// selectPods finds conditions that all of own meet, and no shape of the others.
func selectPods(g *Group, own []*shape, others []*producer) selection {
	p := g.producer
	x := selection{selector: firstSelector(p, own)}
	var clashes [][]*shape
	for _, other := range others {
		shapes := other.shapes
		// A preset such as stuck-pending goes by the state, so its pods may be this producer's.
		if other.basis == ByPreset {
			shapes = slices.DeleteFunc(slices.Clone(shapes), func(s *shape) bool { return s.state != g.State && s.state != Finished })
		}
		if other != p {
			clashes = append(clashes, shapes)
		}
	}
	clashes = matching(x.selector, clashes)
	for _, refine := range refinementsOf(own) {
		narrower := x.selector
		refine(&narrower)
		if left := matching(narrower, clashes); countShapes(left) < countShapes(clashes) {
			x.selector, clashes = narrower, left
		}
	}

	var rest []*shape
	for _, clash := range clashes {
		rest = append(rest, x.exempt(clash, own)...)
	}
	if rest != nil {
		var sum tally
		for _, s := range own {
			sum.merge(&s.tally)
		}
		// One that no rule could name would widen the rule if it were left out.
		if names := slices.Sorted(maps.Keys(sum.namespaces)); !slices.ContainsFunc(names, isNoNamespace) {
			x.namespaces = names
		}
		x.overlaps = slices.ContainsFunc(rest, x.matches)
	}
	return x
}

// firstSelector is what the producer is known by, which also keeps a rule off the
// pods of producers that have not leaked yet.
func firstSelector(p *producer, own []*shape) (x selector) {
	x.ownerless = !slices.ContainsFunc(own, func(s *shape) bool { return s.hasOwner })
	switch p.basis {
	case ByController:
		x.owner = p.name
	case ByLabel:
		x.labels = []label{p.identity}
	case ByManager:
		x.manager = own[0].manager
	case ByName, ByPreset:
		x.stem = commonStem(own)
		if shared := sharedLabels(own); len(shared) > 0 && !saysNothing(shared[0].key) {
			// Its value may be the same in these pods by chance.
			x.labels = []label{{shared[0].key, varies}}
		}
	case ByNothing:
	}
	return x
}

// exempt adds an exemption for another producer's shapes, or one for each. It
// returns those for which it finds none.
func (x *selection) exempt(clash, own []*shape) (left []*shape) {
	clash = slices.DeleteFunc(slices.Clone(clash), func(s *shape) bool {
		return slices.ContainsFunc(x.unless, func(exemption selector) bool { return exemption.matches(s) })
	})
	if len(clash) == 0 {
		return nil
	}
	for _, refine := range refinementsOf(clash) {
		var exemption selector
		if refine(&exemption); len(x.unless) < maxExemptions && !slices.ContainsFunc(own, exemption.matches) {
			x.unless = append(x.unless, exemption)
			return nil
		}
	}
	if len(clash) == 1 || len(x.unless) >= maxExemptions {
		return clash
	}
	half := len(clash) / 2
	return append(x.exempt(clash[:half], own), x.exempt(clash[half:], own)...)
}

func matching(x selector, parts [][]*shape) (matched [][]*shape) {
	for _, part := range parts {
		var shapes []*shape
		for _, s := range part {
			if x.matches(s) {
				shapes = append(shapes, s)
			}
		}
		if shapes != nil {
			matched = append(matched, shapes)
		}
	}
	return matched
}

func countShapes(parts [][]*shape) (n int) {
	for _, part := range parts {
		n += len(part)
	}
	return n
}
