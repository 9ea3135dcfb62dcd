package rules

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	. "podsweep/internal/testkit/testpod"
)

// TestMain seeds the property tests. -rapid.seed and -rapid.checks still win.
func TestMain(m *testing.M) {
	if flag.Set("rapid.seed", "1") != nil || flag.Set("rapid.checks", "400") != nil {
		os.Exit(2)
	}
	os.Exit(m.Run())
}

func pick[T any](t *rapid.T, label string, from ...T) T {
	return rapid.SampledFrom(from).Draw(t, label)
}

// drawConditions returns few enough conditions that pods often match.
func drawConditions(t *rapid.T, least int) []string {
	choices := [][]string{
		{"labels: team=a", "labels: team", `labels: "team in (a,b)"`, "labels: team!=a", `labels: "!team"`, `labels: "team=b,tier"`},
		{"owner: gone", "owner: missing", "owner: present", "owner: none", "owner: finished", "owner: [gone, finished]"},
		{"node: gone", "node: [gone, notReady]"},
		{"reason: [Error, CrashLoopBackOff]", "exitCode: 1", "minRestarts: 1"},
		{`when: 'pod.metadata.labels.team == "a"'`, "podName: '*[02468]'"},
	}
	var conditions []string
	for _, options := range rapid.Permutation(choices).Draw(t, "keys")[:rapid.IntRange(least, 2).Draw(t, "count")] {
		conditions = append(conditions, pick(t, "condition", options...))
	}
	return conditions
}

func drawRule(t *rapid.T, name string, actions ...string) string {
	for {
		action := pick(t, "action", actions...)
		parts := append(drawConditions(t, 0), "name: "+name, "action: "+action,
			pick(t, "phase", "phase: [Succeeded, Failed]", "phase: Failed", "phase: [Running, Pending, Failed]", "phase: Running"))
		switch action {
		case "keep":
			parts = append(parts, pick(t, "retention", "for: 2d", "newest: 1", "newest: 2, groupBy: team", "newest: 1, groupBy: owner, for: 5d", "olderThan: 0s"))
		case "force":
			parts = append(parts, pick(t, "force", "olderThan: 1h", "olderThan: 1h, removeFinalizers: a", "olderThan: 0s, terminating: true, removeFinalizers: [a, b]"))
		default:
			parts = append(parts, pick(t, "age", "olderThan: 0s", "olderThan: 1h", "olderThan: 2d"))
		}
		if rapid.IntRange(0, 3).Draw(t, "exempts") == 3 {
			parts = append(parts, "unless: {"+strings.Join(drawConditions(t, 1), ", ")+"}")
		}
		rule := strings.Join(parts, ", ")
		if _, err := Load([]Source{{"", []byte(fileOf(rule))}}, nil); err == nil {
			return rule
		}
	}
}

func drawRules(t *rapid.T) []string {
	rules := make([]string, rapid.IntRange(1, 5).Draw(t, "rules"))
	for i := range rules {
		rules[i] = drawRule(t, fmt.Sprint("r", i), "delete", "delete", "force", "keep", "report")
	}
	return rules
}

// ownerKinds has each way in which an owner may need its pods.
var ownerKinds = []string{
	"argoproj.io/v1alpha1 Workflow", "apps/v1 StatefulSet", "batch/v1 Job", "apps/v1 ReplicaSet", "kubeflow.org/v1 TFJob",
	"kubeflow.org/v1 MadeUpJob", "tekton.dev/v1 TaskRun", "example.com/v1 Widget",
}

func drawPods(t *rapid.T) []Pod {
	pods := make([]Pod, 12)
	for i := range pods {
		name, age := fmt.Sprint("pod-", i), pick(t, "age", 3*hour, day, 3*day, 9*day, minute)
		looping := func(name string, age time.Duration) Pod {
			return Running(name, age).Container("main", Waiting("CrashLoopBackOff")).Restarts(3).NotReady(age)
		}
		pod := pick(t, "shape", Failed, Failed, Succeeded, Running, looping, Unscheduled)(name, age)
		pod.Label(pick(t, "labels", []string{"team=a"}, []string{"team=b", "tier=x"}, []string{"team=c"}, nil)...)
		pod.OnNode(pick(t, "node", "node-1", "gone", "down")).Finalizer(pick(t, "finalizers", nil, nil, nil, []string{"a"}, []string{"a", "b"})...)
		if owner := pick(t, "owner", "alive", "", "gone", "done", "hidden", "justdone", "undated"); owner != "" {
			version, kind, _ := strings.Cut(pick(t, "kind", ownerKinds...), " ")
			pod.OwnedBy(version, kind, owner)
		}
		switch rapid.IntRange(0, 9).Draw(t, "oddity") {
		case 8:
			pod.Terminating(age)
		case 9:
			pod.InPhase("")
		}
		pods[i] = pod
	}
	return pods
}

func removed(t *rapid.T, rules []string, answers func(Lookup) (Answer, bool), pods []Pod) []string {
	var names []string
	_, verdicts := evaluate(t, load(t, fileOf(rules...)), newResolver(answers), pods)
	for name, v := range verdicts {
		if v.Decision.Removes() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func requireSubset(t *rapid.T, after, before, rules []string) {
	for _, name := range after {
		if !slices.Contains(before, name) {
			t.Fatalf("%s is removed now, and was not before, by:\n%s", name, fileOf(rules...))
		}
	}
}

func TestOrderNeverChangesADecision(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules, pods := drawRules(t), drawPods(t)
		before := judgeAll(t, load(t, fileOf(rules...)), pods...)
		shuffled := load(t, fileOf(rapid.Permutation(rules).Draw(t, "rule order")...))
		for name, after := range judgeAll(t, shuffled, rapid.Permutation(pods).Draw(t, "pod order")...) {
			if after.Decision != before[name].Decision {
				t.Fatalf("%s: %s became %s, by:\n%s", name, before[name].Decision, after.Decision, fileOf(rules...))
			}
		}
	})
}

func TestAddingAKeepRuleNeverRemovesMore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules, pods := drawRules(t), drawPods(t)
		more := append([]string{drawRule(t, "added", "keep")}, rules...)
		requireSubset(t, removed(t, more, byName, pods), removed(t, rules, byName, pods), more)
	})
}

func TestFailingALookUpNeverRemovesMore(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules, pods := drawRules(t), drawPods(t)
		failing := rapid.SliceOfN(rapid.SampledFrom([]string{"alive", "gone", "down", "node-1", "done", "justdone"}), 1, 6).Draw(t, "failing")
		stateOnly := rapid.Bool().Draw(t, "only finishedWhen fails")
		flaky := func(l Lookup) (Answer, bool) {
			answer, _ := byName(l)
			if slices.Contains(failing, l.Name) && (l.State || !stateOnly) {
				return Answer{Present: stateOnly && answer.Present, Problem: "timed out"}, true
			}
			return answer, true
		}
		requireSubset(t, removed(t, rules, flaky, pods), removed(t, rules, byName, pods), rules)
	})
}

// The evaluator asks only for what is wanted, while Judge here knows every answer.
func TestJudgeAndRankingAgreeWithTheEvaluator(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set, pods := load(t, fileOf(drawRules(t)...)), drawPods(t)
		var ranking Ranking
		for _, pod := range pods {
			ranking.Add(pod.Pod, set.Judge(pod.Pod, facts, Now))
		}
		kept, final := ranking.Kept(), judgeAll(t, set, pods...)
		for _, pod := range pods {
			got := set.Judge(pod.Pod, facts, Now)
			if newest := kept[types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name}]; newest != nil && got.Decision != Ignore {
				got.Decision, got.Rule, got.Reason = Keep, newest.Rule, newest.Reason
			}
			if want := final[pod.Name]; got.Decision != want.Decision || got.Rule != want.Rule || got.Reason != want.Reason || !got.Since.Equal(want.Since) {
				t.Fatalf("%s: got %+v, want %+v", pod.Name, got, want)
			}
		}
	})
}

func TestARemovingRuleNeverTurnsAReportIntoKeep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		report, removing, pods := drawRule(t, "report", "report"), drawRule(t, "removing", "delete", "force"), drawPods(t)
		both := judgeAll(t, load(t, fileOf(report, removing)), pods...)
		for name, alone := range judgeAll(t, load(t, fileOf(report)), pods...) {
			if alone.Decision == Report && both[name].Decision == Keep {
				t.Fatalf("%s is kept (%s) by:\n%s", name, both[name].Reason, fileOf(report, removing))
			}
		}
	})
}

func TestNarrowingTheListChangesNoVerdict(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set, pods := load(t, fileOf(drawRules(t)...)), drawPods(t)
		fieldSelector, labelSelector := Selectors(set)
		byLabel, err := labels.Parse(labelSelector)
		if err != nil {
			t.Fatal(err)
		}
		narrowed := judgeAll(t, set, slices.DeleteFunc(slices.Clone(pods), func(pod Pod) bool {
			return !byLabel.Matches(labels.Set(pod.Labels)) || !fields.ParseSelectorOrDie(fieldSelector).Matches(fields.Set{"status.phase": string(pod.Status.Phase)})
		})...)
		for name, whole := range judgeAll(t, set, pods...) {
			if got := narrowed[name]; got.Decision != whole.Decision || got.Rule != whole.Rule {
				t.Fatalf("%s: %s became %s under %q and %q", name, whole.Decision, got.Decision, fieldSelector, labelSelector)
			}
		}
	})
}

func TestNoGuardCanBePassed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set := load(t, fileOf(append(drawRules(t), "name: everything, "+everyPhase)...))
		team := "team=" + pick(t, "team", "a", "b")
		decide := func(pod Pod) Decision { return judgeAll(t, set, pod.Label(team))[pod.Name].Decision }
		for _, pod := range append(untouchable(), Succeeded("empty-phase", day).InPhase("")) {
			if d := decide(pod); d.Removes() {
				t.Fatalf("%s: %s", pod.Name, d)
			}
		}
		for _, pod := range forceOnly() {
			if d := decide(pod); d == Delete || d == Evict {
				t.Fatalf("%s: %s", pod.Name, d)
			}
		}
		for _, pod := range drawPods(t) {
			live := pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed
			if live && len(pod.OwnerReferences) > 0 && pod.OwnerReferences[0].Kind == "StatefulSet" && decide(pod) == Force {
				t.Fatalf("%s: a live StatefulSet pod was forced", pod.Name)
			}
		}
	})
}

func TestExplainGivesThePlansVerdictAndATrueDueTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set, pods := load(t, fileOf(drawRules(t)...)), drawPods(t)
		evaluator, planned := evaluate(t, set, newResolver(byName), pods)
		for _, pod := range pods {
			e, err := evaluator.Explain(t.Context(), pod.Pod)
			noError(t, err)
			if want := planned[pod.Name]; e.Decision != want.Decision || e.Rule != want.Rule || e.Reason != want.Reason {
				t.Fatalf("%s: got %+v, want %+v", pod.Name, e.Verdict, want)
			}
			if e.Decision.Removes() {
				continue
			}
			goesAt := func(at time.Time) bool {
				return set.newEvaluation(pod.Pod, facts, at).judgeRanked(&evaluator.ranking).decision.Removes()
			}
			if e.Due.IsZero() && goesAt(Now.Add(99*day)) || !e.Due.IsZero() && (!goesAt(e.Due) || goesAt(e.Due.Add(-time.Second))) {
				t.Fatalf("%s is not due at %s", pod.Name, e.Due)
			}
		}
	})
}
