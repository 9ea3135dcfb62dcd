package sweep

import (
	"testing"
	"testing/synctest"
	"time"

	"podsweep/internal/kube"
	"podsweep/internal/testkit/testpod"
)

func TestTheCapsForEachNamespaceAndOwner(t *testing.T) {
	age := 9 * testpod.Day
	pod := func(shape func(string, time.Duration) testpod.Pod, name, namespace, owner string) testpod.Pod {
		age -= time.Hour
		if owner == "" {
			return shape(name, age).In(namespace)
		}
		return shape(name, age).In(namespace).OwnedBy("apps/v1", "ReplicaSet", owner)
	}
	pods := []testpod.Pod{
		pod(testpod.Running, "web-1", "a", "web"), pod(testpod.Running, "web-2", "a", "web"), pod(testpod.Failed, "web-dead", "a", "web"),
		pod(testpod.Running, "alone-1", "a", ""), pod(testpod.Running, "alone-2", "a", ""), pod(testpod.Running, "other-web", "b", "web"),
	}
	set := load(t, "rules: [{name: r, phase: [Running, Failed], olderThan: 1h}]")
	const all = Unlimited
	for name, test := range map[string]struct {
		plan, apply    Options
		refused, wants string
	}{
		"each owner":     {plan: Options{MaxDeletes: all, MaxPerOwner: 1}, wants: "web-1 web-dead alone-1 alone-2 other-web"},
		"each namespace": {plan: Options{MaxDeletes: all, MaxPerNamespace: 2}, wants: "web-1 web-2 other-web"},
		"both":           {plan: Options{MaxDeletes: all, MaxPerNamespace: 2, MaxPerOwner: 1}, wants: "web-1 web-dead other-web"},
		"only Apply's":   {plan: Options{MaxDeletes: all}, apply: Options{MaxPerNamespace: 1}, wants: "web-1 other-web"},

		"a refusal frees only MaxDeletes": {plan: Options{MaxDeletes: 1, MaxPerNamespace: 1}, refused: "web-1", wants: "web-1 other-web"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cluster := withLeaks(0, pods...)
				cluster.answer = failing(test.refused, kube.Effect{}, kube.ErrBudget)
				test.plan.AllNamespaces, test.apply.MaxDeletes = true, all
				Apply(t.Context(), Plan(t.Context(), cluster, set, test.plan), test.apply)
				cluster.expectSent(t, test.wants)
			})
		})
	}
}
