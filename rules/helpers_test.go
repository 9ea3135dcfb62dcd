package rules

import (
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/testpod"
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

// byName answers a look-up by how the name starts: alive, gone, or down for a
// node that has not been ready for two hours. Any other is forbidden.
func byName(l Lookup) (Answer, bool) {
	switch {
	case strings.HasPrefix(l.Name, "alive"), l.Name == "node-1":
		return Answer{Present: true}, true
	case strings.HasPrefix(l.Name, "gone"):
		return Answer{Gone: true}, true
	case strings.HasPrefix(l.Name, "down"):
		return Answer{Present: true, NotReady: true, NotReadySince: testpod.Ago(2 * hour).Time}, true
	}
	return Answer{Problem: "forbidden"}, true
}

var facts = Facts{Find: byName, Self: types.NamespacedName{Namespace: "default", Name: "self"}}

// judgeAll gives the final verdicts, by the two steps that a plan takes.
func judgeAll(set *Set, facts Facts, pods []testpod.Pod) map[string]Verdict {
	var ranking Ranking
	verdicts := map[string]Verdict{}
	for _, pod := range pods {
		verdicts[pod.Name] = set.Judge(pod.Pod, facts, testpod.Now)
		ranking.Add(pod.Pod, verdicts[pod.Name])
	}
	for pod, kept := range ranking.Kept() {
		if verdicts[pod.Name].Decision != Ignore {
			verdicts[pod.Name] = Verdict{Decision: Keep, Rule: kept.Rule, Reason: kept.Reason}
		}
	}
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
	verdicts := judgeAll(set, facts, e.pods())
	if len(verdicts) != len(e.pods()) {
		t.Fatal("two pods of the test have one name")
	}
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
