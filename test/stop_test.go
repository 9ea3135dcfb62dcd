package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// applyAsFlux does what Flux's kustomize-controller does: it takes over the
// fields of any manager whose name starts with kubectl, and applies with force.
func (w *world) applyAsFlux(objects rendering) {
	cronJobs := w.cluster.Client.BatchV1().CronJobs(w.namespace)
	for _, cronJob := range must(cronJobs.List(w.Context(), metav1.ListOptions{})).Items {
		if i := slices.IndexFunc(cronJob.ManagedFields, func(e metav1.ManagedFieldsEntry) bool { return strings.HasPrefix(e.Manager, "kubectl") }); i >= 0 {
			cronJob.ManagedFields = cronJob.ManagedFields[i : i+1]
			cronJob.ManagedFields[0].Manager, cronJob.ManagedFields[0].Operation = "kustomize-controller", metav1.ManagedFieldsOperationApply
			must(cronJobs.Update(w.Context(), &cronJob, metav1.UpdateOptions{}))
		}
	}
	w.kubectl(string(objects), "apply", "--server-side", "--force-conflicts", "--field-manager=kustomize-controller", "-f", "-")
}

func TestTheEmergencyStopHolds(t *testing.T) {
	t.Parallel()
	kustomized := func(w *world, schedule string) rendering {
		return w.renderSite(w.baseWith("enforcing") + `patches: [{target: {kind: CronJob}, patch: "- {op: replace, path: /spec/schedule, value: '` + schedule + `'}"}]`)
	}
	// Argo CD renders, and then applies as kubectl does, on the client or the server.
	for name, apply := range map[string]func(w *world, schedule string){
		"kubectl": func(w *world, schedule string) { w.applyAll(string(kustomized(w, schedule))) },
		"Flux":    func(w *world, schedule string) { w.applyAsFlux(kustomized(w, schedule)) },
		"Helm":    func(w *world, schedule string) { w.release(chartDir, "--set", "schedule="+schedule) },
		"the chart by Argo CD": func(w *world, schedule string) {
			objects := w.renderChart("fullnameOverride: podsweep\nschedule: '" + schedule + "'")
			w.kubectl(string(objects), "apply", "--server-side", "--force-conflicts", "--field-manager=argocd-controller", "-f", "-")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := siteWorld(t)
			expect := func(when, want string) {
				t.Helper()
				spec := w.cronJob().Spec
				w.expectStrings(when, []string{fmt.Sprint(spec.Schedule, " ", *spec.Suspend)}, want)
			}
			apply(w, "@hourly")
			w.kubectl("", "create", "job", "running", "--from=cronjob/podsweep")
			w.typeIn(w.exampleIn("monitor.md", `"suspend":true`)).says(`"running" deleted`)
			apply(w, "@daily")
			expect("after a stop and an apply", "@daily true")
			w.typeIn(w.exampleIn("monitor.md", `"suspend":false`))
			expect("after the start", "@daily false")

			switch name {
			case "Flux":
				w.kubectl("", "patch", "cronjob", "podsweep", "-p", `{"spec":{"suspend":true}}`)
				apply(w, "@daily")
				expect("after a stop with no field manager", "@daily false")
			case "Helm":
				w.release(chartDir, "--reuse-values", "--set", "suspend=true", "--force-conflicts")
				expect("with the value", "@daily true")
				w.release(chartDir, "--reuse-values", "--set", "suspend=false")
				expect("without it", "@daily false")
			}
		})
	}
}
