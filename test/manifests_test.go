package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"podsweep/internal/duration"
	. "podsweep/internal/testkit/testpod"
)

var repository = must(filepath.Abs(".."))

func (w *world) restrict() {
	w.kubectl("", "label", "--overwrite", "namespace", w.namespace, "pod-security.kubernetes.io/enforce=restricted")
}

// installed returns the CronJob, once the API server has admitted its pod and
// the authorizer knows its roles.
func (w *world) installed() batchv1.CronJob {
	w.restrict()
	cronJob := must(w.cluster.Client.BatchV1().CronJobs(w.namespace).List(w.Context(), metav1.ListOptions{})).Items[0]
	template := cronJob.Spec.JobTemplate.Spec.Template
	template.Name = "admitted"
	must(w.pods().Create(w.Context(), &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}, metav1.CreateOptions{DryRun: dryRun}))
	if _, err := w.pods().Create(w.Context(), Running("lax", 0).In(w.namespace).Pod, metav1.CreateOptions{DryRun: dryRun}); err == nil {
		w.Fatal("the restricted level is not in force")
	}

	var roles rbacv1.RoleList
	w.check(json.Unmarshal([]byte(w.kubectl("", "get", "roles,clusterroles", "-l", "app.kubernetes.io/name=podsweep", "-o", "json")), &roles))
	for _, role := range roles.Items {
		if role.Namespace != "" || role.Name == cronJob.Name+"-"+w.namespace || role.Name == w.namespace {
			w.awaitGrant(w.namespace+":"+template.Spec.ServiceAccountName, role.Namespace, role.Rules)
		}
	}
	return cronJob
}

// runCronJob does the kubelet's part: the binary gets the pod's arguments,
// variables, volumes and ServiceAccount. Only the jitter is taken out.
func (w *world) runCronJob() *process {
	w.Helper()
	job := w.installed().Spec.JobTemplate.Spec
	spec, root := job.Template.Spec, w.TempDir()
	container := spec.Containers[0]
	var moved []string
	for _, mount := range container.VolumeMounts {
		w.check(os.MkdirAll(root+mount.MountPath, 0o750))
		moved = append(moved, mount.MountPath, root+mount.MountPath)
		for _, volume := range spec.Volumes {
			if volume.Name == mount.Name && volume.ConfigMap != nil {
				for name, data := range must(w.cluster.Client.CoreV1().ConfigMaps(w.namespace).Get(w.Context(), volume.ConfigMap.Name, metav1.GetOptions{})).Data {
					w.check(os.WriteFile(filepath.Join(root, mount.MountPath, name), []byte(data), 0o600))
				}
			}
		}
	}
	w.env = []string{"PODSWEEP_RULES="}
	needed := 25.0
	for _, variable := range container.Env {
		w.env = append(w.env, variable.Name+"="+strings.NewReplacer(moved...).Replace(variable.Value))
		if variable.Name == "PODSWEEP_JITTER" || variable.Name == "PODSWEEP_TIMEOUT" {
			needed += must(duration.Parse(variable.Value)).Seconds()
		}
	}
	if needed < 600 || needed >= float64(*job.ActiveDeadlineSeconds) {
		w.Errorf("a run may take %g s, and the deadline is %d s", needed, *job.ActiveDeadlineSeconds)
	}
	w.logIn(w.namespace, spec.ServiceAccountName)
	run := w.podsweep(0, append(container.Args, "--jitter", "0s", "-o", "json")...)
	entries, _ := filepath.Glob(root + "/archive/*/*/archive.json")
	fmt.Fprintf(&run.stderr, "archived %d", len(entries))
	return run
}

// kustomize applies a directory of the repository with more components.
func (w *world) kustomize(dir string, components ...string) {
	relative := func(path string) string {
		return must(filepath.Rel(w.path("site"), filepath.Join(repository, "manifests", path)))
	}
	for i := range components {
		components[i] = relative("components/" + components[i])
	}
	w.write("site/kustomization.yaml", fmt.Sprintf("resources: [%s]\ncomponents: [%s]", relative(dir), strings.Join(components, ",")))
	w.kubectl(w.tool("kustomize", "build", "site").exits(0).stdout.String(), "apply", "-f", "-")
}

func awxLeak(name string) Pod { return Failed(name, 2*day).AWX() }

func TestBaseStartsInDryRunAndPicksUpNewRules(t *testing.T) {
	w := newWorld(t)
	w.seed(awxLeak("leak"), Succeeded("other", day))
	w.check(os.CopyFS(w.path("base"), os.DirFS("../manifests/base")))
	w.kubectl("", "apply", "-k", "base")
	w.runCronJob().reports(outcomes{"leak": "would-delete"})

	w.write("base/rules.yaml", "rules: [{name: new, phase: Succeeded, olderThan: 1h}]")
	w.kubectl("", "apply", "-k", "base")
	w.runCronJob().reports(outcomes{"other": "would-delete"})
	w.expectRemovals(0)
}

func TestEnforcingOverlay(t *testing.T) {
	w := newWorld(t)
	w.seed(awxLeak("leak"), Running("running", day).AWX())
	w.kustomize("overlays/enforcing")
	w.runCronJob().reports(outcomes{"leak": "deleted"})
}

func TestArchiveOverlay(t *testing.T) {
	w := newWorld(t)
	w.seed(awxLeak("leak").OnNode(w.startKubelet()))
	w.kustomize("overlays/archive")
	w.runCronJob().reports(outcomes{"leak": "would-delete"})
	w.kustomize("overlays/archive", "enforcing")
	w.runCronJob().reports(outcomes{"leak": "deleted"}).says("archived 1")
}

func TestClusterWideOverlay(t *testing.T) {
	w := bareWorld(t, ownCluster(t))
	w.seed(awxLeak("leak"), awxLeak("system").In("kube-system"))
	w.namespace = "podsweep"
	w.kustomize("overlays/cluster-wide")
	w.runCronJob().reports(outcomes{"leak": "would-delete"})
	w.kustomize("overlays/cluster-wide", "archive", "enforcing")
	w.runCronJob().reports(outcomes{"leak": "deleted"}).says("archived 1")
}

func (w *world) helm(status int, args ...string) *process {
	w.Helper()
	return w.tool("helm", append([]string{"template", "sweep", repository + "/manifests/chart", "-n", w.namespace, "--kube-version", "1.29.0"}, args...)...).exits(status)
}

func TestChart(t *testing.T) {
	w := newWorld(t)
	apply := func(args ...string) {
		w.command(w.cluster.Kubectl, "--kubeconfig", w.cluster.Kubeconfig, "apply", "-f", "-").reading(w.helm(0, args...).stdout.String()).exits(0)
	}
	w.seed(awxLeak("leak"))
	apply()
	w.runCronJob().reports(outcomes{"leak": "would-delete"})

	w.rules("rules:\n- {name: typed, labels: {checked: True}, olderThan: 1h}\n- {name: lost, phase: Running, node: gone, olderThan: 1h}\n")
	w.write("values.yaml", `{dryRun: false, events: true, archive: {enabled: true}, maxDeletes: 1000000, rate: 2.5, jitterSeconds: 900,
  pushgateway: {url: "`+gateway.URL+`"}, nodeSelector: {pool: tools}, podLabels: {team: a},
  rbac: {extraRules: [{apiGroups: [""], resources: [pods/eviction], verbs: [create]}], extraClusterRules: [{apiGroups: [""], resources: [nodes], verbs: [get]}]}}`)
	w.seed(Succeeded("typed", day).Label("checked=True"), Running("lost", day).OnNode("gone").NotReady(day))
	apply("-f", "values.yaml", "--set-file", "rules=rules.yaml")
	w.runCronJob().reports(outcomes{"typed": "deleted", "lost": "deleted"}).says("archived 2").neverSays("WARN")
	w.expectMetrics("run", metrics{"podsweep_pods typed deleted": 1})

	listed, selected := w.newNamespace("listed", nil), w.newNamespace("selected", map[string]string{"for": w.namespace})
	w.seed(awxLeak("listed").In(listed), awxLeak("selected").In(selected))
	apply("--set", "dryRun=false,namespaces={"+listed+"}")
	w.awaitGrant(w.namespace+":sweep-podsweep", listed, []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"list"}}})
	w.runCronJob().reports(outcomes{"listed": "deleted"})
	apply("--set", "dryRun=false,namespaceSelector=for="+w.namespace)
	w.runCronJob().reports(outcomes{"selected": "deleted"})
}

func TestChartRefusesMistakenValues(t *testing.T) {
	w := newWorld(t)
	for _, value := range []string{"dryrun=false", "dryRun=no", "dryRun=null", "maxDeletes=0", "rate=0", "rules=", "archive.enable=true", "allNamespaces=true,namespaces={a}"} {
		w.helm(1, "--set", value)
	}
	w.helm(0, "--set", "pushgateway.urlSecret=gateway").says("secretKeyRef")
}

// Argo CD and Flux both come down to kustomize with a namespace set.
func TestFleetExamplesPointAtOverlaysThatTakeANamespace(t *testing.T) {
	w := newWorld(t)
	for _, example := range []string{"argocd.yaml", "flux.yaml"} {
		content := must(os.ReadFile("../manifests/fleet/" + example))
		for document := range strings.SplitSeq(string(content), "\n---\n") {
			must(yaml.YAMLToJSONStrict([]byte(document)))
		}
		paths := regexp.MustCompile(`path: (?:\./)?(manifests/[a-z/]+)`).FindAllSubmatch(content, -1)
		if len(paths) < 2 {
			t.Errorf("%s shows %d namespaces", example, len(paths))
		}
		for _, path := range paths {
			w.write("kustomization.yaml", fmt.Sprintf("namespace: team\nresources: [%s]", must(filepath.Rel(w.dir, filepath.Join(repository, string(path[1]))))))
			w.tool("kustomize", "build", ".").exits(0).says("kind: CronJob", "kind: ServiceAccount\n  name: podsweep\n  namespace: team")
		}
	}
}
