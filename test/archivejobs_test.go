package test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"

	. "podsweep/internal/testkit/testpod"
)

func TestWhereASweptJobWent(t *testing.T) {
	w := jobWorld(t)
	w.allow("get pods/log")
	w.env = []string{"PODSWEEP_ARCHIVE_DIR=archive"}
	failed := FailedJob("nightly", day).Label("team=data")
	w.seedJobs(failed, CompleteJob("no-pods", day))
	w.seed(Failed("nightly-z", 2*day).OnNode("").Of(failed), Failed("nightly-a", day).OnNode(w.startKubelet()).Of(failed))
	w.sweep(0)
	w.expectJobsLeft()

	var saved batchv1.Job
	w.check(json.Unmarshal(must(os.ReadFile(w.path(filepath.Join("archive", w.namespace, "job_nightly-"+string(failed.UID), "job.json")))), &saved))
	if saved.APIVersion != "batch/v1" || saved.Kind != "Job" || saved.UID != failed.UID || saved.Status.Failed != 1 {
		t.Errorf("the manifest is %s", &saved)
	}
	w.podsweep(0, "history", "-l", "team=data").says("job/nightly  deleted  runs  Failed").neverSays("no-pods")
	if logs := w.podsweep(0, "logs", "job/nightly").says(w.namespace + "/nightly-z"); logs.stdout.String() != "log of main\n" {
		t.Errorf("got %q", logs.output())
	}
	w.podsweep(0, "explain", "job/nightly").says("Job "+w.namespace+"/nightly is gone", "logs job/nightly -n")
	w.podsweep(1, "logs", "job/no-pods").says("no pod of the Job")
}

func TestAJobThatCannotBeArchivedStays(t *testing.T) {
	w := jobWorld(t)
	w.allow("get pods/log")
	w.env = []string{"PODSWEEP_ARCHIVE_DIR=archive"}
	w.seedJobs(CompleteJob("changes", day), CompleteJob("goes", day), CompleteJob("unreadable", day),
		CompleteJob("too-large", day).Annotate("note", strings.Repeat("x", 60_000)))
	w.inject(func(out http.ResponseWriter, r request, forward func(http.ResponseWriter)) {
		switch r.URL.Query().Get("fieldSelector") {
		case "metadata.name=unreadable":
			out.WriteHeader(http.StatusBadRequest)
			return
		case "metadata.name=changes":
			w.kubectl("", "label", "job/changes", "new=label")
		}
		forward(out)
	}, always, isJobList)
	w.sweep(1, "--archive-max-size", "50k").says("cannot archive it")
	w.expectJobsLeft("changes", "too-large", "unreadable")
	w.expectEntries("job_goes")
}
