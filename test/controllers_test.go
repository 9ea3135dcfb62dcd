//go:build packaging

package test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/testkit/testcluster"
)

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
		return strings.Contains(w.typeIn(w.exampleIn("monitor.md", "FailedCreate")).output(), reason)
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
	w.typeIn(strings.ReplaceAll(w.exampleIn("monitor.md", part), "-n podsweep", "--set dryRun=false -n "+own))
	w.awaitGrant(own+":podsweep", swept, []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"delete"}}})
	w.namespace = own
	w.expectJobAdmitted()
	w.runCronJob().reports(outcomes{"first": "deleted", "second": "deleted"})
	w.expectLeftIn(swept)
}

// There is no kubelet: the scheduler binds the claim when it places the pod.
func waitsForALateClaim(w *world) {
	w.create(`{apiVersion: v1, kind: Node, metadata: {name: tools, labels: {pool: tools}}, status: {allocatable: {cpu: 8, memory: 8Gi, pods: 99}}}`)
	w.kubectl("", "taint", "node", "tools", corev1.TaintNodeNotReady+"-")
	w.create(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: late}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer}`)
	w.create(fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk},
  spec: {storageClassName: late, accessModes: [ReadWriteOnce], capacity: {storage: 10Gi}, hostPath: {path: %s}}}`, w.dir))
	w.restrict()

	w.release(chartDir, "--wait", "--timeout=1m", "--set", "archive.enabled=true,archive.storageClassName=late,nodeSelector.pool=tools,schedule=0 0 30 2 *")
	pod := must(w.pods().List(w.Context(), metav1.ListOptions{})).Items[0].Spec
	w.expectStrings("the claim, and where its pod may run",
		[]string{w.kubectl("", "get", "pvc", "podsweep", "-o", "jsonpath={.status.phase}"), pod.NodeSelector["pool"]}, "Bound", "tools")
	w.podsweep(0, pod.Containers[0].Args...)
	w.expectRequests("", 0)

	w.release(chartDir, "--reuse-values")
	w.expectStrings("the Jobs once it is bound", []string{w.kubectl("", "get", "jobs", "-o", "name")}, "")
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
