package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"podsweep/internal/text"
	"podsweep/sweep"
)

// maxNamespacesShown is how many namespaces the table lists. One more row sums the rest.
const maxNamespacesShown = 10

// namespaceRemovals counts the deferred pods too, because a cap may hide a
// namespace that later runs will reach.
type namespaceRemovals struct {
	namespace         string
	removed, deferred tally
}

// removalsByNamespace has the largest first. It is empty for a sweep of one namespace.
func (r Report) removalsByNamespace() []namespaceRemovals {
	several, counts := r.ManyNamespaces, map[string]namespaceRemovals{}
	all := r.All()
	for _, pod := range all {
		several = several || pod.Namespace != all[0].Namespace
		count := counts[pod.Namespace]
		switch {
		case r.Compared && sectionOf(pod) != newlyRemoved:
			continue
		case pod.Outcome == sweep.WouldDelete || pod.Outcome == sweep.Deleted:
			count.removed.add(pod)
		case pod.Outcome == sweep.Deferred:
			count.deferred.add(pod)
		default:
			continue
		}
		count.namespace = pod.Namespace
		counts[pod.Namespace] = count
	}
	if !several {
		return nil
	}
	return slices.SortedFunc(maps.Values(counts), func(a, b namespaceRemovals) int {
		return cmp.Or(cmp.Compare(b.removed.plus(b.deferred).total(), a.removed.plus(a.deferred).total()), cmp.Compare(a.namespace, b.namespace))
	})
}

// removedTitle names the column of namespaceRemovals.removed.
func (r Report) removedTitle() string {
	switch {
	case r.Compared:
		return newlyRemoved
	case r.Mode == "run":
		return string(sweep.Deleted)
	}
	return string(sweep.WouldDelete)
}

func (r Report) writeNamespaces(p printer) {
	counts := r.removalsByNamespace()
	if len(counts) == 0 {
		return
	}
	if len(counts) > maxNamespacesShown+1 {
		rest := namespaceRemovals{namespace: "in " + text.Count(len(counts)-maxNamespacesShown, "more namespace")}
		for _, count := range counts[maxNamespacesShown:] {
			rest.removed, rest.deferred = rest.removed.plus(count.removed), rest.deferred.plus(count.deferred)
		}
		counts = append(counts[:maxNamespacesShown], rest)
	}
	rows := [][]string{{strings.ToUpper(r.removedTitle()), "DEFERRED", "NAMESPACE"}}
	for _, count := range counts {
		rows = append(rows, []string{r.cell(count.removed), r.cell(count.deferred), safe(count.namespace)})
	}
	p.columns(slices.Values(rows))
	p.line("")
}

func (c *comment) namespaces(r Report) {
	counts := r.removalsByNamespace()
	c.table("Removals by namespace", "namespace", []string{"Namespace", r.removedTitle() + ":", "deferred:"}, len(counts), func(i int) []string {
		return []string{codeCell(counts[i].namespace), r.cell(counts[i].removed), r.cell(counts[i].deferred)}
	})
}
