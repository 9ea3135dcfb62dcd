package sweep

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/testkit/testpod"
)

func TestACallerCanNarrowAPlanButNotWidenIt(t *testing.T) {
	// The plan is: marked (kept), 0 and 1 (would-delete), 2 to 4 (deferred).
	for name, test := range map[string]struct {
		change func(plan, other *Result, opts *Options)
		want   string
	}{
		"as planned":          {func(*Result, *Result, *Options) {}, "0 1"},
		"a larger cap":        {func(_, _ *Result, o *Options) { o.MaxDeletes = Unlimited }, "0 1"},
		"a smaller cap":       {func(_, _ *Result, o *Options) { o.MaxDeletes = 1 }, "0"},
		"no options":          {func(_, _ *Result, o *Options) { *o = Options{} }, ""},
		"only a cap":          {func(_, _ *Result, o *Options) { *o = Options{MaxDeletes: 5} }, "0 1"},
		"an abort threshold":  {func(_, _ *Result, o *Options) { o.AbortAbove = 4 }, ""},
		"another namespace":   {func(_, _ *Result, o *Options) { o.AllNamespaces, o.Namespaces = false, []string{"prod"} }, ""},
		"an exclusion":        {func(_, _ *Result, o *Options) { o.ExcludeNamespaces = []string{"c*"} }, ""},
		"its own pod":         {func(_, _ *Result, o *Options) { o.Self = types.NamespacedName{Name: "0"} }, "1"},
		"a pod set to kept":   {func(p, _ *Result, _ *Options) { p.Pods[1].Outcome = Kept }, "1"},
		"or to deferred":      {func(p, _ *Result, _ *Options) { p.Pods[1].Outcome = Deferred }, "1"},
		"a pod dropped":       {func(p, _ *Result, _ *Options) { p.Pods = slices.Delete(p.Pods, 1, 2) }, "1"},
		"a pod twice":         {func(p, _ *Result, _ *Options) { p.Pods[2] = p.Pods[1] }, "0"},
		"a pod made up":       {func(p, _ *Result, _ *Options) { p.Pods[0] = &Pod{Name: "x", Outcome: WouldDelete} }, "0 1"},
		"another plan's pods": {func(p, other *Result, _ *Options) { p.Pods = other.Pods }, ""},
		"all set to would-delete": {func(p, _ *Result, o *Options) {
			o.MaxDeletes = Unlimited
			for _, pod := range p.Pods {
				pod.Outcome = WouldDelete
			}
		}, "0 1"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cluster := withLeaks(5, testpod.Succeeded("marked", 9*testpod.Day).Label("podsweep/keep=true"))
				opts := capped(2)
				plan := cluster.plan(t, opts)
				test.change(plan, cluster.plan(t, capped(Unlimited)), &opts)
				Apply(t.Context(), plan, opts)
				cluster.expectSent(t, test.want)
			})
		})
	}
}

func TestAPlanIsAppliedOnceEvenThroughACopy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := withLeaks(4)
		plan := cluster.plan(t, capped(2))
		for _, result := range []*Result{new(*plan), plan, plan} {
			Apply(t.Context(), result, capped(2))
			plan.Pods[3].Outcome = WouldDelete
		}
		cluster.expectSent(t, "0 1")
	})
}

func TestSomePlansCannotBeApplied(t *testing.T) {
	cluster, set := withLeaks(2), load(t, finishedRules)
	for name, plan := range map[string]*Result{
		"aborted":      cluster.plan(t, Options{AllNamespaces: true, MaxDeletes: 5, AbortAbove: 1}),
		"another time": cluster.plan(t, Options{AllNamespaces: true, MaxDeletes: 5, At: testpod.Now.Add(time.Hour)}),
		"offline":      Plan(t.Context(), cluster.offline, set, capped(5)),
		"a comparison": Compare(t.Context(), cluster, set, load(t, "presets: [awx]"), capped(5)),
	} {
		for _, pod := range plan.Pods {
			pod.Outcome = WouldDelete
		}
		if Apply(t.Context(), plan, capped(5)); len(plan.Pods) != 2 || cluster.sent != nil {
			t.Errorf("%s: of %d pods, %v were removed", name, len(plan.Pods), cluster.sent)
		}
	}
}

func TestApplyCannotTurnThePlansArchiveOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := withLeaks(1)
		Apply(t.Context(), cluster.plan(t, Options{AllNamespaces: true, MaxDeletes: 1, ArchiveDir: "archive"}), capped(1))
		if cluster.expectSent(t, "0"); len(cluster.archived) != 1 {
			t.Errorf("archived %v", cluster.archived)
		}
	})
}
