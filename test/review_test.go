package test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	. "podsweep/internal/testkit/testpod"
)

// TestScripts runs the commands that need no cluster, as typed at a terminal.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", shared.Dir+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("BINARY", binary)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
	})
}

func TestPlanFromADumpAgreesWithTheCluster(t *testing.T) {
	w := newWorld(t)
	w.allow("get jobs.batch")
	w.rules(`presets: [awx, airflow, argo, stuck-pending, stuck-sidecars, stuck-terminating]
rules:
- {name: evicted, reason: Evicted, olderThan: 1h}
- {name: last, action: keep, newest: 1, labels: ansible-awx}`)
	w.seed(
		Failed("awx-1", 3*day).AWX(), Failed("awx-2", 2*day).AWX(), Succeeded("airflow", 2*day).Label("kubernetes_pod_operator=True"),
		Succeeded("argo", day).Argo("true").Finalizer("example.com/a"), Pending("pending", "ContainerCreating", day),
		Running("sidecar", 2*day).Container("main", Exited(0, day)).Container("istio-proxy", Up(day)), Running("terminating", day).Terminating(day),
		Rejected("evicted", "Evicted", day), Rejected("just-evicted", "Evicted", minute), Running("running", day).AWX(),
	)
	plan := []string{"plan", "-o", "json", "--max-deletes", "4", "--at", Now.Format(time.RFC3339)}
	live := w.podsweep(0, plan...).counts(counts{"would-delete": 4, "deferred": 1, "kept": 2, "reported": 1}).report().Pods

	get := func(args ...string) string {
		return w.kubectl("", append([]string{"get", "--show-managed-fields"}, args...)...)
	}
	var singles []string
	for _, name := range w.left(w.namespace) {
		singles = append(singles, get("pod", strings.TrimSuffix(name, "~"), "-o", "yaml"))
	}
	powerShell := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	w.proxy.Forget()
	for name, dump := range map[string]string{
		"JSON": get("pods", "-o", "json"), "YAML": get("pods", "-o", "yaml"), "documents": strings.Join(singles, "---\n"),
		"other kinds": get("serviceaccounts,pods", "-o", "json"), "raw": w.kubectl("", "get", "--raw", "/api/v1/namespaces/"+w.namespace+"/pods"),
		"PowerShell": must(powerShell.String(strings.ReplaceAll(get("pods", "-o", "json"), "\n", "\r\n"))),
	} {
		got := w.command(binary, append(plan, "--from", "-")...).reading(dump).exits(0).report().Pods
		if diff := cmp.Diff(live, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
	w.command(binary, "plan", "--from", "-").reading(w.kubectl("", "get", "pods", "-o", "json")).exits(0).says("--show-managed-fields")
	w.expectRequests("", 0)
}

func TestAgainstComparesOnOneScanOfTheCluster(t *testing.T) {
	w := newWorld(t)
	w.write("old.yaml", "rules: [{name: old, phase: [Running, Failed], labels: team, olderThan: 1h}]")
	w.seed(Running("only-old", day).Label("team"), Succeeded("only-new", day), Failed("both", day).Label("team"))
	run := w.podsweep(0, "plan", "--against", "old.yaml", "-o", "json").reports(outcomes{"only-old": "kept", "only-new": "would-delete"})
	for _, pod := range run.report().Pods {
		if pod.Was == nil || pod.Was.Outcome == pod.Outcome {
			t.Errorf("%s was %+v", pod.Name, pod.Was)
		}
	}
	w.expectRequests("", 1)
}

func TestExplainOnACluster(t *testing.T) {
	w := newWorld(t)
	w.allow("get jobs.batch")
	w.rules(orphanRules)
	w.seed(Succeeded("young", minute).OwnedBy("batch/v1", "Job", "gone"), Running("running", day))
	due := Now.Add(59 * minute).UTC().Format(time.RFC3339)
	w.podsweep(0, "explain", "young").says("Rule orphans (delete) does not match", "owner Job.batch/gone is gone", due)
	w.podsweep(0, "explain", w.namespace+"/young", "-o", "json").says(`"due": "` + due)
	w.podsweep(0, "explain", "running").says("found Running", "not by time alone")
	w.podsweep(1, "explain", "nobody").says(`there is no pod "nobody" in ` + w.namespace)
	w.expectRemovals(0)
}
