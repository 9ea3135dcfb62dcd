package sweep

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	batchv1 "k8s.io/api/batch/v1"

	"podsweep/internal/kube"
	"podsweep/internal/testkit/testpod"
)

const jobRules = "rules: [{name: runs, kind: Job, olderThan: 1h}]"

// withRuns has, from the oldest on, the Job A with the pods a1 and a2, B with none, and C with c1.
func withRuns(listErr error) *fakeCluster {
	var jobs []testpod.Job
	var pods []testpod.Pod
	for i, count := range []int{2, 0, 1} {
		job := testpod.CompleteJob(string(rune('A'+i)), testpod.Day-time.Duration(i)*time.Hour).Label(fmt.Sprint("run=", i))
		for n := range count {
			pods = append(pods, testpod.Succeeded(fmt.Sprint(strings.ToLower(job.Name), n+1), testpod.Day).Of(job))
		}
		jobs = append(jobs, job)
	}
	cluster := withLeaks(0, pods...)
	cluster.concurrency, cluster.jobs = 1, func(context.Context) iter.Seq2[*batchv1.Job, error] {
		return func(yield func(*batchv1.Job, error) bool) {
			if !slices.ContainsFunc(jobs, func(job testpod.Job) bool { return !yield(job.Job, nil) }) && listErr != nil {
				yield(nil, jobListError{err: listErr})
			}
		}
	}
	return cluster
}

func expectAll(t *testing.T, result *Result, want string) {
	t.Helper()
	expectOutcomes(t, &Result{Pods: result.All()}, want)
}

func TestAJobFollowsItsPodsOrStaysWithThem(t *testing.T) {
	const goes = "would-delete "
	for name, test := range map[string]struct {
		opts                 Options
		fails                string
		err                  error
		plan, sent, outcomes string
	}{
		"all go":              {opts: capped(9), sent: "a1 a2 A B c1 C", outcomes: strings.Repeat("deleted ", 6)},
		"a pod is gone":       {opts: capped(9), fails: "a1", err: kube.ErrGone, sent: "a1 a2 A B c1 C", outcomes: "gone " + strings.Repeat("deleted ", 5)},
		"a pod changed":       {opts: capped(9), fails: "a2", err: kube.ErrChanged, sent: "a1 a2 B c1 C", outcomes: "deleted changed changed deleted deleted deleted"},
		"the Job changed":     {opts: capped(9), fails: "A", err: kube.ErrChanged, sent: "a1 a2 A B c1 C", outcomes: "deleted deleted changed deleted deleted deleted"},
		"a cap within a Job":  {opts: capped(1), plan: goes + strings.Repeat("deferred ", 5), sent: "a1", outcomes: "deleted " + strings.Repeat("deferred ", 5)},
		"a cap before a Job":  {opts: capped(2), plan: goes + goes + strings.Repeat("deferred ", 4), sent: "a1 a2", outcomes: "deleted deleted " + strings.Repeat("deferred ", 4)},
		"both places pass on": {opts: capped(3), fails: "a1", err: errors.New("denied"), sent: "a1 a2 B c1", outcomes: "failed deleted failed deleted deleted deferred"},
		"a place for the Job": {opts: capped(2), fails: "a1", err: kube.ErrGone, sent: "a1 a2 A", outcomes: "gone deleted deleted deferred deferred deferred"},
		"the abort threshold": {opts: Options{AllNamespaces: true, MaxDeletes: 9, AbortAbove: 5}, outcomes: strings.Repeat("deferred ", 6)},
		"a selector":          {opts: Options{AllNamespaces: true, MaxDeletes: 9, LabelSelector: "run=0"}, sent: "a1 a2 A", outcomes: "deleted deleted deleted"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cluster := withRuns(nil)
				cluster.answer = failing(test.fails, kube.Effect{}, test.err)
				result := Plan(t.Context(), cluster, load(t, jobRules), test.opts)
				if test.plan != "" {
					expectAll(t, result, test.plan)
				}
				Apply(t.Context(), result, test.opts)
				cluster.expectSent(t, test.sent)
				expectAll(t, result, test.outcomes)
			})
		})
	}
}

func TestAJobWaitsForItsSlowestPod(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := withRuns(nil)
		cluster.concurrency, cluster.answer = 8, func(_ context.Context, name string) (kube.Effect, error) {
			if name == "a1" {
				time.Sleep(time.Minute)
			}
			return kube.Effect{}, nil
		}
		Apply(t.Context(), Plan(t.Context(), cluster, load(t, jobRules), capped(9)), capped(9))
		cluster.expectSent(t, "a1 a2 B c1 C A")
	})
}

func TestAJobStaysIfOneOfItsPodsIsWithdrawn(t *testing.T) {
	for name, withdraw := range map[string]func(plan, earlier *Result){
		"dropped":       func(plan, _ *Result) { plan.Pods = plan.Pods[1:] },
		"kept":          func(plan, _ *Result) { plan.Pods[0].Outcome = Kept },
		"not confirmed": func(plan, earlier *Result) { earlier.Pods = earlier.Pods[1:]; plan.LimitTo(earlier) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cluster, set := withRuns(nil), load(t, jobRules)
				plan := Plan(t.Context(), cluster, set, capped(9))
				withdraw(plan, Plan(t.Context(), cluster, set, capped(9)))
				Apply(t.Context(), plan, capped(9))
				if cluster.expectSent(t, "a2 B c1 C"); plan.Jobs[0].Outcome != Deferred {
					t.Errorf("the Job is %s", plan.Jobs[0].Outcome)
				}
			})
		})
	}
}

func TestAListOfJobsThatBreaksOffRemovesNoJob(t *testing.T) {
	const podRule = "{name: pods, olderThan: 1h}"
	for other, want := range map[string]string{"{name: runs, kind: Job, olderThan: 1h}": "would-delete ", "{name: k, kind: Job, action: keep, jobName: other}": "blocked "} {
		result := Plan(t.Context(), withRuns(errors.New("cut")), load(t, "rules: ["+podRule+", "+other+"]"), capped(9))
		if expectAll(t, result, strings.Repeat(want, 3)); !strings.Contains(fmt.Sprint(result.Err), "cannot list the Jobs") {
			t.Errorf("the error is %v", result.Err)
		}
	}
}
