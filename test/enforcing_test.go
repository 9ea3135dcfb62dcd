package test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"sigs.k8s.io/yaml"

	"podsweep/internal/testkit/presetcase"
	"podsweep/internal/testkit/testowner"
	"podsweep/internal/testkit/testpod"
	"podsweep/rules"
)

// renderPreset returns an enforcing install of one preset, made as docs/install.md says.
func (w *world) renderPreset(form, preset string) string {
	w.rules("presets: [" + preset + "]")
	if form == "helm" {
		return w.helm(0, "--set", "dryRun=false,rbac.presets={"+preset+"}", "--set-file", "rules=rules.yaml").stdout.String()
	}
	manifests := must(filepath.Rel(w.dir, filepath.Join(repository, "manifests")))
	components := []string{manifests + "/components/enforcing"}
	if row := regexp.MustCompile("(?m)^\\|[^|]*`" + preset + "`[^|]*\\| `(permissions/[a-z-]+)`").FindStringSubmatch(page("install.md")); row != nil {
		components = append(components, manifests+"/components/"+row[1])
	}
	if form == "cluster-wide" {
		components = append(components, manifests+"/components/cluster-wide")
	}
	w.write("kustomization.yaml", fmt.Sprintf(`namespace: %s
resources: [%s/base]
components: [%s]
configMapGenerator: [{name: podsweep, behavior: replace, files: [rules.yaml]}]`, w.namespace, manifests, strings.Join(components, ",")))
	return w.tool("kustomize", "build", ".").exits(0).stdout.String()
}

// An install is rendered manifests, with its one role apart.
type install struct {
	others  []string
	role    rbacv1.Role
	cronJob batchv1.CronJob
}

func (w *world) parseInstall(rendered string) (in install) {
	for document := range strings.SplitSeq(rendered, "---\n") {
		var object metav1.TypeMeta
		switch w.check(yaml.Unmarshal([]byte(document), &object)); object.Kind {
		case "Role", "ClusterRole":
			w.check(yaml.Unmarshal([]byte(document), &in.role))
			continue
		case "CronJob":
			w.check(yaml.Unmarshal([]byte(document), &in.cronJob))
		}
		in.others = append(in.others, document)
	}
	return in
}

// granted returns the role's permissions, one in each rule.
func (in install) granted() (single []rbacv1.PolicyRule) {
	for _, rule := range in.role.Rules {
		for _, group := range rule.APIGroups {
			for _, resource := range rule.Resources {
				for _, verb := range rule.Verbs {
					single = append(single, rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: []string{verb}})
				}
			}
		}
	}
	return single
}

// withoutEach returns the manifests once for each permission, without that one.
// Each copy has names of its own, so that one check reads them all.
func (in install) withoutEach() (manifests string) {
	for i := range in.granted() {
		role := in.role
		role.Rules = slices.Delete(in.granted(), i, i+1)
		documents := strings.Join(append(slices.Clone(in.others), string(must(yaml.Marshal(role)))), "---\n")
		manifests += "---\n" + regexp.MustCompile(`(?m)([nN]ame: "?(sweep-)?podsweep)"?$`).ReplaceAllStringFunc(documents, func(line string) string {
			return fmt.Sprintf("%s-%02d", strings.ReplaceAll(line, `"`, ""), i)
		})
	}
	return manifests
}

// seedCustomOwnersPods seeds the cases that seedCases leaves out. Their owners are
// gone, which takes the same permission to find out.
func (w *world) seedCustomOwnersPods(preset string) {
	file, err := presetcase.ReadAt("../rules/testdata/presets/"+preset+".yaml", testpod.Now)
	w.check(err)
	var pods []testpod.Pod
	for _, c := range file.Cases {
		if hasCustomOwner(c.Pod) {
			c.APIVersion, c.Kind, c.UID = "v1", "Pod", uuid.NewUUID()
			pods = append(pods, testpod.Pod{Pod: c.Pod}.In(w.namespace))
		}
	}
	w.seed(pods...)
}

func (w *world) checkAndEnforce(form, preset string) {
	rendered := w.renderPreset(form, preset)
	w.command(binary, "check", "--manifests", "-", "--strict").reading(rendered).exits(0)
	in := w.parseInstall(rendered)

	// A preset that only reports does not need the base's delete.
	onlyReports := !must(rules.Load(nil, []string{preset})).Needs().Delete
	var checked struct {
		CronJobs []struct {
			MissingPermissions []struct{ Verb, Resource string }
		}
	}
	w.check(json.Unmarshal(w.command(binary, "check", "--manifests", "-", "-o", "json").reading(in.withoutEach()).exits(1).stdout.Bytes(), &checked))
	for i, rule := range in.granted() {
		want := fmt.Sprintf("[{%s %s}]", rule.Verbs[0], strings.TrimSuffix(rule.Resources[0]+"."+rule.APIGroups[0], "."))
		if got := fmt.Sprint(checked.CronJobs[i].MissingPermissions); got != want && (!onlyReports || rule.Verbs[0] != "delete") {
			w.Errorf("without %s, the check names %s", want, got)
		}
	}

	w.seedCases(preset)
	w.seedCustomOwnersPods(preset)
	w.kubectl(rendered, "apply", "--server-side", "--force-conflicts", "--validate=false", "-f", "-")
	pod := in.cronJob.Spec.JobTemplate.Spec.Template.Spec
	w.awaitGrant(w.namespace+":"+pod.ServiceAccountName, in.role.Namespace, in.granted())
	w.logIn(w.namespace, pod.ServiceAccountName)
	for _, variable := range pod.Containers[0].Env {
		w.env = append(w.env, variable.Name+"="+variable.Value)
	}
	run := w.sweep(0, "-f", "rules.yaml", "--jitter", "0s", "--rate", "unlimited").neverSays("permission", "forbidden")
	if !slices.ContainsFunc(run.report().Pods, func(pod reportedPod) bool {
		return pod.Namespace == w.namespace && (pod.Outcome == "deleted" || onlyReports)
	}) {
		w.Errorf("nothing was removed:\n%.2000s", run.output())
	}
}

// It keeps every core busy, so it does not run beside the tests that keep time.
func TestWhatTheCheckAcceptsEnforcesForEveryPreset(t *testing.T) {
	cluster := startCluster(t)
	bareWorld(t, cluster).defineKinds(must(testowner.Load("../rules/testdata/owners")))
	for _, form := range []string{"cluster-wide", "base", "helm"} {
		for _, preset := range rules.PresetNames() {
			t.Run(form+"/"+preset, func(t *testing.T) {
				// A sweep of the whole cluster would take the others' pods.
				if form != "cluster-wide" {
					t.Parallel()
				}
				bareWorld(t, cluster).checkAndEnforce(form, preset)
			})
		}
	}
}
