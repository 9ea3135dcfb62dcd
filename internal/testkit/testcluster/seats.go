package testcluster

import (
	"context"

	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ExemptServiceAccounts lets no ServiceAccount wait for a seat. They all share
// one priority level, which an idle server shrinks to about 56 seats and adjusts
// only every ten seconds. So one test's hung requests would stall another's.
// A flow schema with a lower precedence number still applies.
func (c *Cluster) ExemptServiceAccounts(ctx context.Context) error {
	all := []string{"*"}
	_, err := c.Client.FlowcontrolV1().FlowSchemas().Create(ctx, &flowcontrolv1.FlowSchema{
		ObjectMeta: metav1.ObjectMeta{Name: "exempt-service-accounts"},
		Spec: flowcontrolv1.FlowSchemaSpec{
			MatchingPrecedence:         8000,
			PriorityLevelConfiguration: flowcontrolv1.PriorityLevelConfigurationReference{Name: flowcontrolv1.PriorityLevelConfigurationNameExempt},
			Rules: []flowcontrolv1.PolicyRulesWithSubjects{{
				Subjects:         []flowcontrolv1.Subject{{Kind: flowcontrolv1.SubjectKindGroup, Group: &flowcontrolv1.GroupSubject{Name: "system:serviceaccounts"}}},
				ResourceRules:    []flowcontrolv1.ResourcePolicyRule{{Verbs: all, APIGroups: all, Resources: all, Namespaces: all, ClusterScope: true}},
				NonResourceRules: []flowcontrolv1.NonResourcePolicyRule{{Verbs: all, NonResourceURLs: all}},
			}},
		},
	}, metav1.CreateOptions{})
	return err
}
