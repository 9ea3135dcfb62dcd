package rbac

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/sweep"
)

// An Object is a role or a binding, of a namespace or of the cluster.
type Object struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        metav1.ObjectMeta       `json:"metadata"`
	Rules           []rbacv1.PolicyRule     `json:"rules,omitempty"`
	AggregationRule *rbacv1.AggregationRule `json:"aggregationRule,omitempty"`
	RoleRef         *rbacv1.RoleRef         `json:"roleRef,omitempty"`
	Subjects        []rbacv1.Subject        `json:"subjects,omitempty"`
}

// Objects returns a Role for each namespace, and a ClusterRole for what is
// needed cluster-wide, each with its binding to the account.
func Objects(permissions []sweep.Permission, account types.NamespacedName) (objects []Object) {
	var namespaces []string
	needed := map[string][]sweep.Permission{}
	for _, p := range permissions {
		if needed[p.Namespace] == nil {
			namespaces = append(namespaces, p.Namespace)
		}
		needed[p.Namespace] = append(needed[p.Namespace], p)
	}
	for _, namespace := range namespaces {
		objects = append(objects, grant(namespace, policyRules(needed[namespace]), account)...)
	}
	return objects
}

// policyRules returns one rule for each resource, whatever the namespaces.
func policyRules(permissions []sweep.Permission) (policy []rbacv1.PolicyRule) {
	for _, p := range permissions {
		resource := schema.ParseGroupResource(p.Resource)
		i := slices.IndexFunc(policy, func(rule rbacv1.PolicyRule) bool {
			return rule.APIGroups[0] == resource.Group && rule.Resources[0] == resource.Resource
		})
		if i < 0 {
			policy = append(policy, rbacv1.PolicyRule{APIGroups: []string{resource.Group}, Resources: []string{resource.Resource}, Verbs: []string{p.Verb}})
		} else if rule := &policy[i]; !slices.Contains(rule.Verbs, p.Verb) {
			rule.Verbs = append(rule.Verbs, p.Verb)
		}
	}
	return policy
}

func grant(namespace string, policy []rbacv1.PolicyRule, account types.NamespacedName) []Object {
	kind := "Role"
	if namespace == "" {
		kind = "ClusterRole"
	}
	metadata := metav1.ObjectMeta{Namespace: namespace, Name: account.Name, Labels: map[string]string{"app.kubernetes.io/name": "podsweep"}}
	if namespace != account.Namespace {
		// Sweepers in other namespaces must not overwrite each other's grants.
		metadata.Name = account.Name + "-" + account.Namespace
	}
	version := rbacv1.SchemeGroupVersion.String()
	return []Object{
		{TypeMeta: metav1.TypeMeta{APIVersion: version, Kind: kind}, Metadata: metadata, Rules: policy},
		{
			TypeMeta: metav1.TypeMeta{APIVersion: version, Kind: kind + "Binding"}, Metadata: metadata,
			RoleRef:  &rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kind, Name: metadata.Name},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: account.Namespace, Name: account.Name}},
		},
	}
}
