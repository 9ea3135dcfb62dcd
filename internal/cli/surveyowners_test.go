package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"podsweep/internal/terminal"
)

// podOwnedBy returns a pod that has been in its phase since 1 January 2020.
func podOwnedBy(phase, apiVersion, kind string) string {
	return fmt.Sprintf(`---
metadata: {name: pod-of-%s, namespace: ml, creationTimestamp: 2020-01-01T00:00:00Z,
  ownerReferences: [{apiVersion: %s, kind: %s, name: o, uid: u, controller: true}]}
status: {phase: %s}
`, strings.ToLower(kind), apiVersion, kind, phase)
}

func TestTheSurveyOfADumpWithOwners(t *testing.T) {
	isolate(t)
	const entry = "presets: [awx]\nowners: [{kind: Sim.acme.example, resource: sims, needsPods: untilFinished, finishedWhen: has(owner.status.completionTime), finishedAt: owner.status.completionTime}]"
	if err := os.WriteFile("sims.yaml", []byte(entry), 0o600); err != nil {
		t.Fatal(err)
	}
	ended := func(apiVersion, kind, at string) string {
		return fmt.Sprintf(`---
apiVersion: %s
kind: %s
metadata: {name: o, namespace: ml, uid: u}
status: {completionTime: "2020-01-31T%s:00Z", conditions: [{type: Failed, status: "True"}]}
`, apiVersion, kind, at)
	}
	const notebook = `---
metadata: {name: notebook, namespace: ml, creationTimestamp: 2020-01-01T00:00:00Z}
spec: {nodeName: node, containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]}
status: {phase: Running}
`
	worker, replica := podOwnedBy("Running", "kubeflow.org/v1", "PyTorchJob"), podOwnedBy("Running", "apps/v1", "ReplicaSet")
	training, sim := ended("kubeflow.org/v1", "PyTorchJob", "11:00"), podOwnedBy("Running", "acme.example/v1", "Sim")+ended("acme.example/v1", "Sim", "11:00")
	all := failedPod + worker + training + notebook
	for _, c := range []struct {
		name, flags, dump string
		says              []string
		never             string
	}{
		{"an ended owner after its pod", "", worker + training, []string{"Pods to look at:", "owner-ended", ": 1 to look at, in 1 group."}, "ead"},
		{"an ended owner before its pod", "", training + worker, []string{"owner-ended"}, "not every owner"},
		{"an owner that has just ended", "", worker + ended("kubeflow.org/v1", "PyTorchJob", "11:01"), []string{"nothing is leaking"}, "owner-ended"},
		{"the owner comes before the status", "", podOwnedBy("Pending", "kubeflow.org/v1", "PyTorchJob") + training, []string{"owner-ended"}, "not every owner"},
		{"terminating comes before the owner", "", strings.Replace(worker, "ml,", "ml, deletionTimestamp: 2020-01-02T00:00:00Z,", 1) + training, []string{"terminating"}, "owner-ended"},
		{"an owner that is not in the dump", "", worker + replica, []string{"no pod is dead, but not every owner was read", "PyTorchJob, ReplicaSet: not in the dump"}, "WARN"},
		{"an owner that is gone", "--absent-is-gone", replica, []string{"orphaned", "plan --from - --absent-is-gone"}, "not every owner"},
		{"a finished pod needs no owner", "", podOwnedBy("Failed", "apps/v1", "ReplicaSet"), []string{"Dead pods:", ": 1 dead, in 1 group."}, "owner"},
		{"a kind with no entry", "", sim, []string{"nothing is leaking"}, "owner-ended"},
		{"a kind with the user's entry", "-f sims.yaml", sim, []string{"owner-ended"}, "not every owner"},
		{"only a long run", "", notebook, []string{"long-running", "1 GPU", "no pod is dead.", "Not counted: 1 long-running pod"}, "leaking"},
		{"only a long run, as markdown", "-o markdown", notebook, []string{"### Long-running pods", "Not counted: 1"}, "leaking"},
		{"totals", "", all, []string{"1 dead and 1 to look at, in 2 groups.", "They hold 2 of count/pods quota."}, "WARN"},
		{"totals as markdown", "-o markdown", all, []string{"1 dead pod and 1 pod to look at, in 2 groups", "### Dead pods", "### Pods to look at"}, "WARN"},
		{"totals as JSON", "-o json", all, []string{`"groups": 2,`, `"pods": 2,`, `"dead": 1,`, `"toLookAt": 1,`, `"longRunning": 1,`, `"uncovered": 2,`, `"podQuota": 2,`, `"dead": false`}, "WARN"},
	} {
		status, stdout, stderr := execute(t.Context(), strings.TrimSpace("survey --from - --at 2020-01-31T12:00:00Z "+c.flags), strings.NewReader(c.dump), terminal.Screen{})
		for _, want := range c.says {
			if output := stdout + stderr; status != 0 || !strings.Contains(output, want) || strings.Contains(output, c.never) {
				t.Errorf("%s: want %q and no %q, got status %d and:\n%s", c.name, want, c.never, status, output)
			}
		}
	}
}
