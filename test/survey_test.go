package test

import (
	"encoding/json"
	"fmt"
	"testing"

	"podsweep/internal/testkit/testpod"
)

func TestFromASurveyToAPlanWithOnlyList(t *testing.T) {
	t.Parallel()
	w := bareWorld(t, shared)
	w.allow("list pods")
	w.env = []string{"PODSWEEP_RULES="}
	w.podsweep(0, "survey").says("Scanned 0 pods in "+w.namespace, "add -n or -A")

	w.seed(awxLeak("leak"), testpod.Running("web", 9*day), testpod.Succeeded("just-ended", minute))
	want := outcomes{"leak": "would-delete"}
	for i := range 3 {
		name := fmt.Sprint("export-", 100+i)
		w.seed(testpod.Failed(name, 2*day).Label("app=exporter", "run="+name))
		want[name] = "reported"
	}
	w.proxy.Forget()
	w.podsweep(0, "survey", "--context", "proxy").neverSays("web", "just-ended").
		says("app=exporter", "4 dead, in 2 groups", "podsweep survey --context proxy -o rules > draft.yaml")
	w.write("draft.yaml", w.podsweep(0, "survey", "-o", "rules").stdout.String())
	w.expectRequests("", 4)
	w.expectRequests("/namespaces/"+w.namespace+"/jobs", 2)
	w.expectRequests("/namespaces/"+w.namespace+"/pods", 2)

	w.podsweep(0, "check", "-f", "draft.yaml").neverSays("WARN")
	w.podsweep(0, "plan", "-f", "draft.yaml", "-o", "json").reports(want)
	w.podsweep(0, "survey", "-f", "draft.yaml").says("Your rules cover them all")

	var got struct {
		Groups []struct {
			Producer, State string
			Pods, Uncovered int
		}
	}
	w.check(json.Unmarshal(w.podsweep(0, "survey", "--presets", "awx", "-o", "json").stdout.Bytes(), &got))
	if got, want := fmt.Sprint(got.Groups), "[{app=exporter finished 3 3} {awx finished 1 0}]"; got != want {
		t.Errorf("groups: %s, want %s", got, want)
	}

	both := w.namespace + "," + w.newNamespace("forbidden", nil)
	w.podsweep(1, "survey", "-n", both).says("app=exporter", "Left out forbidden-", "The survey failed").neverSays("-o rules")
	if draft := w.podsweep(1, "survey", "-n", both, "-o", "rules").stdout.String(); draft != "" {
		t.Errorf("a survey that failed drafted:\n%s", draft)
	}
	w.expectRemovals(0)
}

func TestTheSurveyShowsFinishedJobsIfItMayListThem(t *testing.T) {
	t.Parallel()
	w := bareWorld(t, shared)
	w.allow("list pods")
	w.env = []string{"PODSWEEP_RULES="}
	w.seed(testpod.Running("web", 9*day))
	w.seedJobs(
		testpod.CompleteJob("import-1", 9*day).Label("team=a"), testpod.RunningJob("import-3", 9*day),
		testpod.FailedJob("import-2", 2*day).Annotate("meta.helm.sh/release-name", "shop"),
	)
	w.podsweep(0, "survey").says("the Jobs of "+w.namespace+" are left out", "no pod is leaking").neverSays("import-")

	w.allow("list jobs.batch")
	w.podsweep(0, "survey").neverSays("nothing is leaking", "left out").
		says("import-*", "Scanned 3 Jobs: 2 finished, in 1 group; 0 with an owner, and 1 declared by a tool.")
	w.podsweep(0, "survey", "-l", "team=a").says("Scanned 1 Job: 1 finished")
	w.expectRemovals(0)
}
