package report

import (
	"fmt"
	"strings"

	"podsweep/sweep"
)

const maxNamespacesNamed = 5

// describePermissions returns a line for each verb and resource, with its namespaces.
func describePermissions(permissions []sweep.Permission) (lines []string) {
	var order []sweep.Permission
	namespaces := map[sweep.Permission][]string{}
	for _, p := range permissions {
		key := sweep.Permission{Verb: p.Verb, Resource: p.Resource}
		if namespaces[key] == nil {
			order = append(order, key)
		}
		namespaces[key] = append(namespaces[key], p.Namespace)
	}
	for _, p := range order {
		names := namespaces[p]
		p.Namespace = strings.Join(names[:min(len(names), maxNamespacesNamed)], ", ")
		if more := len(names) - maxNamespacesNamed; more > 0 {
			p.Namespace += fmt.Sprintf(" and %d more", more)
		}
		lines = append(lines, safe(p.String()))
	}
	return lines
}
