package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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
	cronJob := must(w.cluster.Client.BatchV1().CronJobs(w.namespace).List(w.Context(), metav1.ListOptions{LabelSelector: "app.kubernetes.io/name=podsweep"})).Items[0]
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

// mount lays a ConfigMap or a Secret out as a kubelet does, with links into ..data.
func (w *world) mount(volume corev1.Volume, dir string) {
	core, data := w.cluster.Client.CoreV1(), map[string][]byte{}
	var items []corev1.KeyToPath
	switch {
	case volume.ConfigMap != nil:
		items = volume.ConfigMap.Items
		for key, value := range must(core.ConfigMaps(w.namespace).Get(w.Context(), volume.ConfigMap.Name, metav1.GetOptions{})).Data {
			data[key] = []byte(value)
		}
	case volume.Secret != nil:
		items, data = volume.Secret.Items, must(core.Secrets(w.namespace).Get(w.Context(), volume.Secret.SecretName, metav1.GetOptions{})).Data
	default:
		w.check(os.MkdirAll(dir, 0o750))
		return
	}
	if items == nil {
		for key := range data {
			items = append(items, corev1.KeyToPath{Key: key, Path: key})
		}
	}
	w.check(os.MkdirAll(dir+"/..data", 0o750))
	for _, item := range items {
		w.check(os.WriteFile(dir+"/..data/"+item.Path, data[item.Key], 0o600))
		w.check(os.Symlink("..data/"+item.Path, dir+"/"+item.Path))
	}
}

// enterCronJob does the kubelet's part: the world gets the pod's variables and
// ServiceAccount, and its volumes under root. Only the jitter is taken out.
func (w *world) enterCronJob() (args []string, root string) {
	w.Helper()
	job := w.installed().Spec.JobTemplate.Spec
	spec, root := job.Template.Spec, w.TempDir()
	container := spec.Containers[0]
	var moved []string
	for _, mount := range container.VolumeMounts {
		moved = append(moved, mount.MountPath, root+mount.MountPath)
		w.mount(spec.Volumes[slices.IndexFunc(spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })], root+mount.MountPath)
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
	return append(container.Args, "--jitter", "0s", "-o", "json"), root
}

// runCronJob runs the binary as the installed CronJob would.
func (w *world) runCronJob() *process {
	w.Helper()
	args, root := w.enterCronJob()
	run := w.podsweep(0, args...)
	entries, _ := filepath.Glob(root + "/archive/*/*/archive.json")
	fmt.Fprintf(&run.stderr, "archived %d", len(entries))
	return run
}

// applyAll applies objects that name their own namespaces.
func (w *world) applyAll(objects string) {
	w.Helper()
	w.command(w.cluster.Kubectl, "--kubeconfig", w.cluster.Kubeconfig, "apply", "-f", "-").reading(objects).exits(0)
}

// A rendering is the output of kustomize or Helm.
type rendering string

// objectsOf returns the objects whose kind matches a regular expression.
func objectsOf[T any](r rendering, kind string) (objects []T) {
	for document := range strings.SplitSeq(string(r), "\n---\n") {
		if regexp.MustCompile(`(?m)^kind: (` + kind + `)$`).MatchString(document) {
			var object T
			if err := yaml.UnmarshalStrict([]byte(document), &object); err != nil {
				panic(err)
			}
			objects = append(objects, object)
		}
	}
	return objects
}

func (r rendering) pod() corev1.PodTemplateSpec {
	return objectsOf[batchv1.CronJob](r, "CronJob")[0].Spec.JobTemplate.Spec.Template
}

// names returns "kind namespace/name" for each object, sorted.
func (r rendering) names() (names []string) {
	for _, content := range objectsOf[map[string]any](r, `\w+`) {
		object := unstructured.Unstructured{Object: content}
		names = append(names, object.GetKind()+" "+object.GetNamespace()+"/"+object.GetName())
	}
	return slices.Sorted(slices.Values(names))
}

// grants returns "verb resource.group" for all that the roles of a kind allow, sorted.
func (r rendering) grants(kind string) (grants []string) {
	for _, role := range objectsOf[rbacv1.Role](r, kind) {
		for _, rule := range role.Rules {
			for _, group := range rule.APIGroups {
				for _, resource := range rule.Resources {
					for _, verb := range rule.Verbs {
						grants = append(grants, verb+" "+strings.TrimSuffix(resource+"."+group, "."))
					}
				}
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(grants)))
}

func (w *world) expectStrings(what string, got []string, want ...string) {
	w.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		w.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// exampleIn returns the first block of code on a page that holds part.
func (w *world) exampleIn(name, part string) string {
	w.Helper()
	for _, block := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(page(name), -1) {
		if strings.Contains(block[1], part) {
			return block[1]
		}
	}
	w.Fatalf("docs/%s has no example with %q", name, part)
	return ""
}

// typeIn runs commands of the docs as the administrator, with the world's namespace for awx.
func (w *world) typeIn(commands string) *process {
	w.Helper()
	shell := w.command("sh", "-ec", strings.ReplaceAll(commands, "awx", w.namespace))
	path := []string{filepath.Dir(w.tool("helm").Path), filepath.Dir(w.cluster.Kubectl), os.Getenv("PATH")}
	shell.Env = append(shell.Env, "KUBECONFIG="+w.cluster.Kubeconfig, "PATH="+strings.Join(path, ":"))
	return shell.exits(0)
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
	w := bareWorld(t, wholeCluster(t))
	w.seed(awxLeak("leak").OnNode(""), awxLeak("system").In("kube-system"))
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
	apply := func(args ...string) { w.applyAll(w.helm(0, args...).stdout.String()) }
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
