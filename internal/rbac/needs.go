// Package rbac computes the minimal permissions that a sweep needs, prints them
// as roles, and compares them with those that roles grant.
package rbac

import (
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podsweep/internal/config"
	"podsweep/rules"
	"podsweep/sweep"
)

// A Request is a sweep to find the permissions for.
type Request struct {
	Needs rules.Needs
	// Settings must name the namespaces.
	Settings config.Settings
	// Owners and ClusterOwners are the resources of custom owners.
	Owners, ClusterOwners []schema.GroupResource
}

// Permissions returns what the sweep needs, each once.
func (r Request) Permissions() (all []sweep.Permission) {
	s := r.Settings
	need := func(applies bool, namespace, verb, resource string) {
		if p := (sweep.Permission{Namespace: namespace, Verb: verb, Resource: resource}); applies && !slices.Contains(all, p) {
			all = append(all, p)
		}
	}
	removes := r.Needs.Delete && !s.DryRun
	for _, namespace := range r.namespaces() {
		need(true, namespace, "list", "pods")
		// An eviction needs this too, for the dry-run delete before it.
		need(removes, namespace, "delete", "pods")
		need(removes && r.Needs.RemoveFinalizers, namespace, "patch", "pods")
		need(removes && r.Needs.Evict, namespace, "create", "pods/eviction")
		need(removes && s.ArchiveDir != "", namespace, "get", "pods/log")
		need(removes && s.Events, namespace, "create", "events")
		for _, owner := range slices.Concat(r.Needs.Owners, r.Owners) {
			need(true, namespace, "get", owner.String())
		}
	}
	need(s.Scope.Selector != "", "", "list", "namespaces")
	need(r.Needs.Nodes || removes && s.ArchiveSkipLogsAfter > 0, "", "get", "nodes")
	for _, owner := range r.ClusterOwners {
		need(true, "", "get", owner.String())
	}
	return all
}

// namespaces returns "" for the whole cluster.
func (r Request) namespaces() []string {
	if r.Settings.Scope.Many() {
		return []string{""}
	}
	return r.Settings.Scope.Namespaces
}

// UncoveredOwners returns the kinds that the sweep may look up, and for which it has no resource.
func (r Request) UncoveredOwners() []string {
	return slices.DeleteFunc(slices.Clone(r.Needs.OtherOwners), func(kind string) bool {
		return slices.ContainsFunc(slices.Concat(r.Needs.Owners, r.Owners, r.ClusterOwners), func(resource schema.GroupResource) bool { return isResourceOf(kind, resource) })
	})
}

// isResourceOf takes a kind in lower case, which may lack its group or be a glob.
// With no cluster to ask, it knows only the regular plurals.
func isResourceOf(kind string, resource schema.GroupResource) bool {
	for plural, singular := range map[string]string{"s": "", "es": "", "ies": "y"} {
		if stem, ok := strings.CutSuffix(resource.Resource, plural); ok {
			if matches, _ := path.Match(kind, stem+singular+"."+resource.Group); matches || kind == stem+singular {
				return true
			}
		}
	}
	return false
}

// LikelyResource guesses a kind's resource, for advice. It returns "" for a glob,
// or a kind without its group.
func LikelyResource(kind string) string {
	name, group, qualified := strings.Cut(kind, ".")
	if !qualified || strings.ContainsAny(kind, "*?[") {
		return ""
	}
	resource, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Group: group, Kind: name})
	return resource.GroupResource().String()
}
