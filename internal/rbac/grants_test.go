package rbac

import (
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"podsweep/sweep"
)

func TestARoleThatIsBoundManyTimesCountsOnce(t *testing.T) {
	account, list := types.NamespacedName{Namespace: "ci", Name: "sweeper"}, sweep.Permission{Namespace: "ci", Verb: "list", Resource: "pods"}
	grants := GrantsTo(account, slices.Repeat(Objects([]sweep.Permission{list}, account), 100))
	if rules := grants.rulesIn("", "ci"); len(rules) != 1 || !grants.Allow(list) {
		t.Errorf("got %d rules, and allowed is %v", len(rules), grants.Allow(list))
	}
}
