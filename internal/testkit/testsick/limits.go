package testsick

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/rest"

	"podsweep/internal/testkit/testcluster"
)

// Budget makes a disruption budget that refuses every eviction of the pods with
// these labels. It writes the status itself, so it needs no controller.
func (k *Kit) Budget(namespace string, labels map[string]string) error {
	budgets := k.cluster.Client.PolicyV1().PodDisruptionBudgets(namespace)
	budget, err := budgets.Create(k.ctx, &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Name: uniqueName("sick-budget")},
		Spec:       policyv1.PodDisruptionBudgetSpec{MinAvailable: new(intstr.FromString("100%")), Selector: &metav1.LabelSelector{MatchLabels: labels}},
	}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	budget.Status = policyv1.PodDisruptionBudgetStatus{ObservedGeneration: budget.Generation, ExpectedPods: 1, DesiredHealthy: 1, CurrentHealthy: 1}
	_, err = budgets.UpdateStatus(k.ctx, budget, metav1.UpdateOptions{})
	return err
}

// ThreeSeats gives a ServiceAccount a priority level that serves three requests
// at once and rejects the rest. The delete of a finished pod in the account's
// namespace takes 0.3 seconds.
func (k *Kit) ThreeSeats(namespace, account string) error {
	const api = "/apis/flowcontrol.apiserver.k8s.io/v1/"
	name := uniqueName("three-seats")
	// By default the server divides 600 seats among about 245 shares, and rounds up.
	level, err := k.create(api+"prioritylevelconfigurations", fmt.Sprintf(`
metadata: {name: %s}
spec:
  type: Limited
  limited: {nominalConcurrencyShares: 1, lendablePercent: 0, borrowingLimitPercent: 0, limitResponse: {type: Reject}}`, name))
	if err != nil {
		return err
	}
	_, err = k.create(api+"flowschemas", fmt.Sprintf(`
metadata: {name: %s}
spec:
  matchingPrecedence: 500
  priorityLevelConfiguration: {name: %[1]s}
  rules:
  - subjects: [{kind: ServiceAccount, serviceAccount: {namespace: %s, name: %s}}]
    resourceRules: [{verbs: ["*"], apiGroups: ["*"], resources: ["*"], namespaces: ["*"], clusterScope: true}]
    nonResourceRules: [{verbs: ["*"], nonResourceURLs: ["*"]}]`, name, namespace, account))
	if err != nil {
		return err
	}
	return errors.Join(k.awaitLevel("system:serviceaccount:"+namespace+":"+account, string(level.UID)),
		k.Webhook(Webhook{Namespace: namespace, Answer: AllowAfter(150 * time.Millisecond)}))
}

func (k *Kit) awaitLevel(user, levelUID string) error {
	config := rest.CopyConfig(k.cluster.Config)
	config.Impersonate.UserName = user
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	return testcluster.Eventually(k.ctx, func() error {
		request, err := http.NewRequestWithContext(k.ctx, http.MethodGet, strings.TrimSuffix(config.Host, "/")+"/version", nil)
		if err != nil {
			return err
		}
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.Header.Get(flowcontrolv1.ResponseHeaderMatchedPriorityLevelConfigurationUID) != levelUID {
			return fmt.Errorf("%s is not in its priority level", user)
		}
		return nil
	})
}
