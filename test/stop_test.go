package test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/testkit/testcluster"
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
			w.typeIn(w.exampleIn("stop.md", `"suspend":true`)).says(`"running" deleted`)
			apply(w, "@daily")
			expect("after a stop and an apply", "@daily true")
			w.typeIn(w.exampleIn("stop.md", `"suspend":false`))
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

// quota returns once the controller has counted the namespace's use.
func (w *world) quota(hard string) {
	w.kubectl("", "create", "quota", "team", "--hard", hard)
	w.eventually("the quota's status", func() bool {
		return len(must(w.cluster.Client.CoreV1().ResourceQuotas(w.namespace).Get(w.Context(), "team", metav1.GetOptions{})).Status.Used) > 0
	})
}

func (w *world) expectJobRefused(reason string) {
	w.Helper()
	w.kubectl("", "create", "job", "refused", "--from=cronjob/podsweep")
	w.eventually(reason, func() bool {
		return strings.Contains(w.typeIn(w.exampleIn("stop.md", "FailedCreate")).output(), reason)
	})
	w.kubectl("", "delete", "job", "refused")
}

func (w *world) expectJobAdmitted() {
	w.Helper()
	w.kubectl("", "create", "job", "admitted", "--from=cronjob/podsweep")
	w.eventually("the Job's pod", func() bool {
		return len(must(w.pods().List(w.Context(), metav1.ListOptions{LabelSelector: "job-name=admitted"})).Items) > 0
	})
}

// leavesAFullQuota fills a quota with leaks, and follows the docs' example that holds part.
func leavesAFullQuota(w *world, install func(), part string) {
	swept, own := w.namespace, w.newNamespace("own", nil)
	w.seed(awxLeak("first"), awxLeak("second"))
	w.quota("count/pods=2")
	install()
	w.expectJobRefused("exceeded quota")

	const overlay = "manifests/overlays/own-namespace/kustomization.yaml"
	w.write(overlay, strings.NewReplacer("value: awx", "value: "+swept, "namespace: podsweep", "namespace: "+own+"\ncomponents: [../../components/enforcing]").
		Replace(string(must(os.ReadFile(w.path(overlay))))))
	w.typeIn(strings.ReplaceAll(w.exampleIn("stop.md", part), "-n podsweep", "--set dryRun=false -n "+own))
	w.awaitGrant(own+":podsweep", swept, []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"delete"}}})
	w.namespace = own
	w.expectJobAdmitted()
	w.runCronJob().reports(outcomes{"first": "deleted", "second": "deleted"})
	w.expectLeftIn(swept)
}

// These share a cluster that has the controllers of quotas and volumes, and a scheduler.
func TestInstallsUnderRealControllers(t *testing.T) {
	cluster := ownCluster(t)
	if err := cluster.StartControllers("resourcequota", "persistentvolume-binder"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(must(testcluster.StartProcess("kube-scheduler", "--kubeconfig="+cluster.Kubeconfig, "--secure-port=0", "--leader-elect=false")).Stop)
	for name, test := range map[string]func(*world){
		"a claim that binds late": waitsForALateClaim,
		"limits.cpu with kustomize": func(w *world) {
			w.quota("limits.cpu=2")
			w.applyAll(string(w.renderSite(w.baseWith())))
			w.expectJobRefused("must specify limits.cpu")
			w.applyAll(string(w.renderSite(w.baseWith("cpu-limit"))))
			w.expectJobAdmitted()
		},
		"limits.cpu with Helm": func(w *world) {
			w.quota("limits.cpu=2")
			w.release(chartDir)
			w.expectJobRefused("must specify limits.cpu")
			w.release(chartDir, "--set", "resources.limits.cpu=500m")
			w.expectJobAdmitted()
		},
		"a full quota with kustomize": func(w *world) {
			leavesAFullQuota(w, func() { w.kubectl("", "apply", "-k", "manifests/base") }, "own-namespace")
		},
		"a full quota with Helm": func(w *world) { leavesAFullQuota(w, func() { w.release(chartDir) }, "helm install") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(bareWorld(t, cluster).withManifests())
		})
	}
}
