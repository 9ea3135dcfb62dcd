package rules

import (
	"context"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/testkit/testpod"
)

const (
	minute = time.Minute
	hour   = time.Hour
	day    = testpod.Day
)

// failer is what testing and rapid have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func load(t failer, file string) *Set {
	t.Helper()
	set, err := Load([]Source{{"rules.yaml", []byte(file)}}, nil)
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, file)
	}
	return set
}

// fileOf makes a rules file of rules that are written as flow mappings' insides.
func fileOf(rules ...string) string {
	return "rules:\n- {" + strings.Join(rules, "}\n- {") + "}\n"
}

// byName answers a look-up by how the name starts: alive, gone, done two days
// ago, justdone, undated, or down for a node that has not been ready for two
// hours. Any other is forbidden.
func byName(l Lookup) (Answer, bool) {
	switch {
	case strings.HasPrefix(l.Name, "alive"), l.Name == "node-1":
		return Answer{Present: true}, true
	case strings.HasPrefix(l.Name, "gone"):
		return Answer{Gone: true}, true
	case strings.HasPrefix(l.Name, "done"):
		return Answer{Present: true, Finished: l.State, FinishedAt: testpod.Ago(2 * day).Time}, true
	case strings.HasPrefix(l.Name, "justdone"):
		return Answer{Present: true, Finished: l.State, FinishedAt: testpod.Ago(minute).Time}, true
	case strings.HasPrefix(l.Name, "undated"):
		return Answer{Present: true, Finished: l.State}, true
	case strings.HasPrefix(l.Name, "down"):
		return Answer{Present: true, NotReady: true, NotReadySince: testpod.Ago(2 * hour).Time}, true
	}
	return Answer{Problem: "forbidden"}, true
}

var (
	self  = types.NamespacedName{Namespace: "default", Name: "self"}
	facts = Facts{Find: byName, Self: self}
)

// A fakeResolver knows only the answers that it was asked for, like a real one.
type fakeResolver struct {
	source  func(Lookup) (Answer, bool)
	answers map[Lookup]Answer
	// batches has the number of look-ups in each call of Resolve.
	batches []int
}

func newResolver(source func(Lookup) (Answer, bool)) *fakeResolver {
	return &fakeResolver{source: source, answers: map[Lookup]Answer{}}
}

func (r *fakeResolver) Find(l Lookup) (Answer, bool) {
	answer, found := r.answers[l]
	return answer, found
}

func (r *fakeResolver) Resolve(_ context.Context, lookups []Lookup) {
	r.batches = append(r.batches, len(lookups))
	for _, l := range lookups {
		if answer, ok := r.source(l); ok {
			r.answers[l] = answer
		}
	}
}

func noError(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// evaluate returns a finished evaluator, and the verdicts by the pods' names.
func evaluate(t failer, set *Set, resolver Resolver, pods []testpod.Pod) (*Evaluator, map[string]Verdict) {
	t.Helper()
	e := set.NewEvaluator(resolver, self, testpod.Now)
	verdicts, calls := map[string]Verdict{}, 0
	for _, pod := range pods {
		noError(t, e.Add(context.Background(), pod.Pod, func(v Verdict) { verdicts[pod.Name], calls = v, calls+1 }))
	}
	noError(t, e.Finish(context.Background()))
	if calls != len(pods) || len(verdicts) != len(pods) {
		t.Fatalf("%d pods got %d verdicts under %d names", len(pods), calls, len(verdicts))
	}
	return e, verdicts
}

func judgeAll(t failer, set *Set, pods ...testpod.Pod) map[string]Verdict {
	t.Helper()
	_, verdicts := evaluate(t, set, newResolver(byName), pods)
	return verdicts
}

// expectations lists pods under the decision that each must get.
type expectations map[Decision][]testpod.Pod

func (e expectations) pods() (all []testpod.Pod) {
	for _, pods := range e {
		all = append(all, pods...)
	}
	return all
}

func (e expectations) check(t *testing.T, set *Set) {
	t.Helper()
	verdicts := judgeAll(t, set, e.pods()...)
	for want, pods := range e {
		for _, pod := range pods {
			got := verdicts[pod.Name]
			if got.Decision != want {
				t.Errorf("%s: got %s (%s: %s), want %s", pod.Name, got.Decision, got.Rule, got.Reason, want)
			}
			if (got.Decision == Ignore) != (got.Rule == "" || got.Reason == "") {
				t.Errorf("%s: %s comes with the rule %q and the reason %q", pod.Name, got.Decision, got.Rule, got.Reason)
			}
		}
	}
}

type scenario struct {
	rules []string
	want  expectations
}

func runScenarios(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) { s.want.check(t, load(t, fileOf(s.rules...))) })
	}
}

func only(rule string) []string { return []string{"name: r, " + rule} }
