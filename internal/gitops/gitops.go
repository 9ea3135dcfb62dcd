// Package gitops recognises the pods and Jobs that a tool declares, and would
// create and run again if they were missing.
package gitops

import (
	"cmp"
	"encoding/json"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	argoCDHook = "argocd.argoproj.io/hook"
	helmHook   = "helm.sh/hook"
)

// A Mark shows that a tool declares an object. The zero value is none.
type Mark struct{ Tool, Key string }

// The hooks that a tool knows, and does not bring back when they are missing.
type hooks uint8

const (
	noHooks hooks = iota
	helmHooks
	allHooks
)

var marks = []struct {
	Mark
	isLabel, onPods bool
	knows           hooks
}{
	{Mark: Mark{"Argo CD", "argocd.argoproj.io/tracking-id"}, onPods: true, knows: allHooks},
	{Mark: Mark{"Argo CD", "argocd.argoproj.io/instance"}, isLabel: true, onPods: true, knows: allHooks},
	{Mark: Mark{"Flux", "kustomize.toolkit.fluxcd.io/name"}, isLabel: true, onPods: true, knows: noHooks},
	{Mark: Mark{"Flux", "helm.toolkit.fluxcd.io/name"}, isLabel: true, onPods: true, knows: helmHooks},
	{Mark: Mark{"Helm", "meta.helm.sh/release-name"}, knows: helmHooks},
	// The label kapp.k14s.io/app is also on what a declared object creates.
	{Mark: Mark{"kapp", "kapp.k14s.io/identity"}, knows: allHooks},
	{Mark: Mark{"Fleet or Rancher", "objectset.rio.cattle.io/hash"}, isLabel: true, knows: allHooks},
	{Mark: Mark{"MultiKueue", "kueue.x-k8s.io/multikueue-origin"}, isLabel: true, knows: allHooks},
	{Mark: Mark{"kubectl", "kubectl.kubernetes.io/last-applied-configuration"}, knows: allHooks},
}

// OnPod returns the mark of a declared pod.
func OnPod(pod *metav1.ObjectMeta) Mark { return markOn(pod, true) }

// OnJob returns the mark of a declared Job.
func OnJob(job *metav1.ObjectMeta) Mark {
	if len(job.OwnerReferences) > 0 || isHook(job, allHooks) {
		return markOn(job, false)
	}
	return cmp.Or(markOn(job, false), templateManager(job))
}

// markOn passes over an object that has an owner, whose marks may be copies.
func markOn(object *metav1.ObjectMeta, isPod bool) Mark {
	for _, m := range marks {
		values := object.Annotations
		if m.isLabel {
			values = object.Labels
		}
		if len(object.OwnerReferences) == 0 && (m.onPods || !isPod) && values[m.Key] != "" && !isHook(object, m.knows) {
			return m.Mark
		}
	}
	return Mark{}
}

// isHook follows Argo CD, which runs Helm's hooks unless its own annotation is there.
func isHook(object *metav1.ObjectMeta, known hooks) bool {
	if hook, ok := object.Annotations[argoCDHook]; ok && known == allHooks {
		return strings.TrimSpace(hook) != "Skip"
	}
	return known != noHooks && object.Annotations[helmHook] != ""
}

var toolsByManager = map[string]string{"HashiCorp": "Terraform", "argocd-controller": "Argo CD"}

// templateManager finds the tools that leave no other mark.
func templateManager(job *metav1.ObjectMeta) Mark {
	for _, entry := range job.ManagedFields {
		tool := toolsByManager[entry.Manager]
		if tool == "" && entry.Operation == metav1.ManagedFieldsOperationApply {
			tool = "a tool"
		}
		if tool != "" && entry.FieldsV1 != nil && managesTemplate(entry.FieldsV1) {
			return Mark{tool, "the manager " + entry.Manager}
		}
	}
	return Mark{}
}

func managesTemplate(fields *metav1.FieldsV1) bool {
	var managed struct {
		Spec struct {
			Template json.RawMessage `json:"f:template"`
		} `json:"f:spec"`
	}
	data, err := fields.MarshalJSON()
	return err != nil || json.Unmarshal(data, &managed) != nil || managed.Spec.Template != nil
}
