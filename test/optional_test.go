package test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	. "podsweep/internal/testkit/testpod"
)

// markedWorld has a Job with a mark, a Job of a CronJob with a mark, and 30 Jobs with none.
func markedWorld(t *testing.T) *world {
	w := newWorld(t)
	const template = "template: {spec: {restartPolicy: Never, containers: [{name: main, image: worker}]}}"
	cronJob := w.create(`{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly, annotations: {podsweep/ttl: 30d}},
  spec: {schedule: "@daily", jobTemplate: {spec: {` + template + `}}}}`)
	for name, metadata := range map[string]string{
		"marked": `labels: {podsweep/keep: "true"}`, "scheduled": "ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: nightly, uid: " + cronJob + "}]",
	} {
		uid := w.create(fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {name: %s, %s}, spec: {%s}}", name, metadata, template))
		w.seed(Succeeded(name, day).OwnedByUID("batch/v1", "Job", name, types.UID(uid)))
	}
	pods := leaks(30)
	for _, pod := range pods {
		pod.OwnedBy("batch/v1", "Job", pod.Name)
	}
	w.seed(pods...)
	return w
}

func TestMarksCostAFewRequestsAndAForbiddenReadOnlyItsOwnMarks(t *testing.T) {
	w := markedWorld(t)
	plan := func() *process { return w.podsweep(0, "plan", "-o", "json", "--strict") }
	plan().counts(counts{"would-delete": 32}).says("missing permission: list on jobs.batch", "missing permission: get on namespaces")
	w.allow("list jobs.batch")
	plan().counts(counts{"would-delete": 31, "kept": 1}).says("its Job marked is marked", "missing permission: list on cronjobs.batch")
	w.allow("list cronjobs.batch", "get namespaces")
	w.proxy.Forget()
	w.sweep(0, "--rate", "unlimited").counts(counts{"deleted": 30, "kept": 2}).says("its CronJob nightly is marked podsweep/ttl=30d").neverSays("missing permission")
	w.expectRequests("/apis/batch/", 2)
	w.expectLeft("marked", "scheduled")

	// A dump supplies the same marks.
	w.write("dump.json", w.kubectl("", "get", "pods,jobs,cronjobs", "-o", "json", "--show-managed-fields"))
	w.podsweep(0, "plan", "-o", "json", "--from", "dump.json").counts(counts{"kept": 2})
	w.write("dump.json", w.kubectl("", "get", "pods", "-o", "json", "--show-managed-fields"))
	w.podsweep(0, "plan", "-o", "json", "--from", "dump.json").counts(counts{"would-delete": 2}).neverSays("does not answer a look-up")
	w.podsweep(0, "plan", "-o", "json", "--from", "dump.json", "--exclude-namespaces", w.namespace).reports(outcomes{})
}

func TestAFailedReadOfMarksKeepsThePods(t *testing.T) {
	t.Parallel()
	for name, f := range map[string]fault{"a proxy's 403": answer(http.StatusForbidden, ""), "half a reply": halfReply} {
		t.Run(name, func(t *testing.T) {
			w := markedWorld(t)
			w.allow("list jobs.batch", "list cronjobs.batch", "get namespaces")
			w.seed(Succeeded("alone", day))
			w.inject(f, always, func(r request) bool { return strings.HasSuffix(r.URL.Path, "/jobs") })
			w.sweep(0).counts(counts{"deleted": 1, "kept": 32}).says("may have a mark that protects it: reading jobs.batch failed")
		})
	}
}

func TestAnOwnerIsReadInAVersionThatIsServed(t *testing.T) {
	w := newWorld(t)
	group := w.namespace + ".example.com"
	w.createKind(group, "Task", "Namespaced")
	uid := types.UID(w.create("{apiVersion: " + group + "/v1, kind: Task, metadata: {name: there}}"))
	w.rules(finishedRules + "\nowners: [{kind: Task." + group + ", finishedWhen: has(owner.status), needsPods: untilRead, endsWithPod: true}]")
	w.seed(Succeeded("unread", day).OwnedByUID(group+"/v1beta1", "Task", "there", uid), Succeeded("orphan", day).OwnedBy(group+"/v1beta1", "Task", "gone"))
	w.podsweep(0, "plan", "-o", "json", "--strict").counts(counts{"would-delete": 2}).says("goes after an hour", "get on tasks."+group)

	w.rules(finishedRules + "\nowners: [{kind: Task." + group + ", finishedWhen: has(owner.status)}]")
	w.podsweep(1, "plan", "-o", "json", "--strict").counts(counts{"kept": 2}).says("--strict allows no warning", `"resource": "tasks.`+group+`"`)

	w.allow("get tasks." + group)
	w.rules(finishedRules + "\nowners: [{kind: Task." + group + ", finishedWhen: has(owner.status), needsPods: untilRead, endsWithPod: true}]")
	w.sweep(0).reports(outcomes{"unread": "kept", "orphan": "deleted"})
}
