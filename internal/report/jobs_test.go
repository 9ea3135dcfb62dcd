package report

import (
	"context"
	"iter"
	"log/slog"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/testkit/testpod"
	"podsweep/rules"
	"podsweep/sweep"
)

const (
	podRules = `rules: [{name: audited, action: keep, labels: audit}, {name: old, phase: Failed, olderThan: 1h}`
	jobRules = podRules + `, {name: runs, kind: Job, olderThan: 1h}]`
)

// reportOfJobs plans for a Job with two pods, one with none in another namespace,
// one that is audited, one that is young, and a pod with no Job.
func reportOfJobs(t *testing.T, file, oldFile string, maxDeletes int) Report {
	load := func(file string) *rules.Set {
		set, err := rules.Load([]rules.Source{{Name: "rules.yaml", Data: []byte(file)}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return set
	}
	const day = testpod.Day
	etl := testpod.CompleteJob("etl", 3*day)
	jobs := []testpod.Job{etl, testpod.CompleteJob("bare", 2*day).In("ci"), testpod.CompleteJob("saved", day).Label("audit=yes"), testpod.CompleteJob("young", 0)}
	pods := []testpod.Pod{testpod.Succeeded("etl-a", 3*day).Of(etl), testpod.Succeeded("etl-b", 3*day).Of(etl), testpod.Failed("lone", day)}
	source := sweep.OfflineWithJobs(func(context.Context) iter.Seq2[*batchv1.Job, error] {
		return func(yield func(*batchv1.Job, error) bool) {
			for _, job := range jobs {
				if !yield(job.Job, nil) {
					return
				}
			}
		}
	}, "", func(context.Context) iter.Seq2[*corev1.Pod, error] {
		return func(yield func(*corev1.Pod, error) bool) {
			for _, pod := range pods {
				if !yield(pod.Pod, nil) {
					return
				}
			}
		}
	}, func(*rules.Set) rules.Resolver { return nothingExists{} })
	opts := sweep.Options{AllNamespaces: true, MaxDeletes: maxDeletes, At: testpod.Now}
	if oldFile != "" {
		return Report{Mode: "plan", Compared: true, Result: sweep.Compare(t.Context(), source, load(file), load(oldFile), opts)}
	}
	return Report{Mode: "plan", Result: sweep.Plan(t.Context(), source, load(file), opts)}
}

type nothingExists struct{}

func (nothingExists) Find(rules.Lookup) (rules.Answer, bool)  { return rules.Answer{}, true }
func (nothingExists) Resolve(context.Context, []rules.Lookup) {}

func expectNoParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q in: %.3000s", part, text)
		}
	}
}

func TestJobsStandBesidePods(t *testing.T) {
	r := reportOfJobs(t, jobRules, "", 9)
	screen, _ := tableOf(t, r, 100)
	expectParts(t, screen, "would-delete: 2 Jobs, rule runs job/default/etl 2 pods", "job/ci/bare 0 pods", "default/lone",
		"JOBS PODS RULE 1 0 audited 0 1 old 2 2 runs", "KEEP RULE 1 Job audited", "1 Job and 3 pods 0 default 1 Job 0 ci",
		"Scanned 4 Jobs: 2 would-delete, 1 kept. Scanned 3 pods: 3 would-delete.")
	expectNoParts(t, screen, "etl-a", "young")
	piped, _ := tableOf(t, r, 0)
	expectParts(t, piped, "default etl-a would-delete runs", "default job/etl would-delete runs")
	expectParts(t, markdownOf(t, r), "2 Jobs and 3 pods would be removed", "Also scanned 4 Jobs", "### Jobs by rule", "| `default/etl` | 2 | `runs` |", "| `audited` | 1 Job |")
	if s := r.summary(); s.Matched != 3 || s.Rules["runs"] != 2 || s.Protected["audited"] != 0 || s.Objects["Job"].Matched != 3 {
		t.Errorf("pods and Jobs are not counted apart: %+v", s)
	}
}

func TestAPodThatGoesWithoutItsJobHasARow(t *testing.T) {
	r := reportOfJobs(t, jobRules, "", 1)
	screen, _ := tableOf(t, r, 100)
	expectParts(t, screen, "would-delete: 1 pod, rule runs default/etl-a", "deferred: 2 Jobs")
	expectParts(t, markdownOf(t, r), "1 pod would be removed now, and 2 Jobs and 2 pods in later runs")
}

func TestAComparisonShowsJobsIfEitherSetHasARuleForThem(t *testing.T) {
	for change, files := range map[string][2]string{"newly removed": {jobRules, podRules + "]"}, "no longer removed": {podRules + "]", jobRules}} {
		r := reportOfJobs(t, files[0], files[1], 9)
		screen, _ := tableOf(t, r, 100)
		expectParts(t, screen, "job/default/etl 2 pods", "the verdict differs for 2 Jobs")
		expectNoParts(t, screen, "etl-a")
		expectParts(t, markdownOf(t, r), "2 Jobs "+change+", 2 pods "+change)
	}
}

func TestWithNoRuleForJobsNoneIsMentioned(t *testing.T) {
	r := reportOfJobs(t, podRules+"]", "", 9)
	screen, _ := tableOf(t, r, 100)
	var log strings.Builder
	r.LogSummary(t.Context(), NewLogger(&log, "json", slog.LevelInfo, false))
	expectNoParts(t, strings.ToLower(screen+markdownOf(t, r)+log.String()), "job")
}
