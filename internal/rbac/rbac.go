// Package rbac computes the minimal permissions that a sweep needs.
package rbac

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/config"
	"podsweep/rules"
)

// A Request is a sweep to grant permissions for.
type Request struct {
	Needs rules.Needs
	Scope config.Scope
	// DryRun, Archive and Events are the settings that change what is needed.
	DryRun, Archive, Events bool
	Account                 types.NamespacedName
	// Owners and ClusterOwners are the resources of custom owners.
	Owners, ClusterOwners []schema.GroupResource
}

// An Object is a role or a binding, of a namespace or of the cluster.
type Object struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta   `json:"metadata"`
	Rules           []rbacv1.PolicyRule `json:"rules,omitempty"`
	RoleRef         *rbacv1.RoleRef     `json:"roleRef,omitempty"`
	Subjects        []rbacv1.Subject    `json:"subjects,omitempty"`
}

// Objects returns a Role for each named namespace, and a ClusterRole for what
// no Role can grant, each with its binding.
func Objects(r Request) []Object {
	namespaced, clusterWide := r.namespacedRules(), r.clusterRules()
	var objects []Object
	if r.Scope.Many() {
		clusterWide = append(namespaced, clusterWide...)
	}
	for _, namespace := range r.Scope.Namespaces {
		objects = append(objects, r.grant("Role", namespace, namespaced)...)
	}
	if len(clusterWide) > 0 {
		objects = append(objects, r.grant("ClusterRole", "", clusterWide)...)
	}
	return objects
}

func (r Request) namespacedRules() (granted policy) {
	granted.allow(schema.GroupResource{Resource: "pods"}, "list")
	if r.Needs.Delete && !r.DryRun {
		for _, need := range []struct {
			needed         bool
			resource, verb string
		}{
			// An eviction needs this too, for the dry-run delete before it.
			{true, "pods", "delete"},
			{r.Needs.RemoveFinalizers, "pods", "patch"},
			{r.Needs.Evict, "pods/eviction", "create"},
			{r.Archive, "pods/log", "get"},
			{r.Events, "events", "create"},
		} {
			if need.needed {
				granted.allow(schema.GroupResource{Resource: need.resource}, need.verb)
			}
		}
	}
	for _, owner := range slices.Concat(r.Needs.Owners, r.Owners) {
		granted.allow(owner, "get")
	}
	return granted
}

func (r Request) clusterRules() (granted policy) {
	if r.Scope.Selector != "" {
		granted.allow(schema.GroupResource{Resource: "namespaces"}, "list")
	}
	if r.Needs.Nodes {
		granted.allow(schema.GroupResource{Resource: "nodes"}, "get")
	}
	for _, owner := range r.ClusterOwners {
		granted.allow(owner, "get")
	}
	return granted
}

// A policy has one rule for each resource.
type policy []rbacv1.PolicyRule

func (p *policy) allow(resource schema.GroupResource, verb string) {
	i := slices.IndexFunc(*p, func(rule rbacv1.PolicyRule) bool {
		return rule.APIGroups[0] == resource.Group && rule.Resources[0] == resource.Resource
	})
	if i < 0 {
		*p = append(*p, rbacv1.PolicyRule{APIGroups: []string{resource.Group}, Resources: []string{resource.Resource}, Verbs: []string{verb}})
	} else if rule := &(*p)[i]; !slices.Contains(rule.Verbs, verb) {
		rule.Verbs = append(rule.Verbs, verb)
	}
}

func (r Request) grant(kind, namespace string, granted policy) []Object {
	metadata := metav1.ObjectMeta{Namespace: namespace, Name: r.Account.Name, Labels: map[string]string{"app.kubernetes.io/name": "podsweep"}}
	if namespace != r.Account.Namespace {
		// Sweepers in other namespaces must not overwrite each other's grants.
		metadata.Name = r.Account.Name + "-" + r.Account.Namespace
	}
	version := rbacv1.SchemeGroupVersion.String()
	return []Object{
		{TypeMeta: metav1.TypeMeta{APIVersion: version, Kind: kind}, Metadata: metadata, Rules: granted},
		{
			TypeMeta: metav1.TypeMeta{APIVersion: version, Kind: kind + "Binding"}, Metadata: metadata,
			RoleRef:  &rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kind, Name: metadata.Name},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: r.Account.Namespace, Name: r.Account.Name}},
		},
	}
}
