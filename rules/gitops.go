package rules

import (
	"slices"
	"strings"
)

// The guards in this file read what other tools put on a pod. Each mark counts
// only where its tool reads it.

const (
	argoCDSyncOptions = "argocd.argoproj.io/sync-options"
	argoCDTrackingID  = "argocd.argoproj.io/tracking-id"
	argoCDInstance    = "argocd.argoproj.io/instance"
	argoCDHook        = "argocd.argoproj.io/hook"
	helmHook          = "helm.sh/hook"
	fluxPrune         = "kustomize.toolkit.fluxcd.io/prune"
	fluxKustomization = "kustomize.toolkit.fluxcd.io/name"
	fluxHelmRelease   = "helm.toolkit.fluxcd.io/name"
)

// An otherKeepMark tells another tool not to remove an object. It is an
// annotation, and for some tools also a label.
type otherKeepMark struct {
	tool, key, value string
	alsoLabel        bool
}

var otherKeepMarks = []otherKeepMark{
	{tool: "Helm", key: "helm.sh/resource-policy", value: "keep"},
	{tool: "Argo CD", key: argoCDSyncOptions, value: "Delete=false"},
	{tool: "Argo CD", key: argoCDSyncOptions, value: "Prune=false"},
	{tool: "Flux", key: fluxPrune, value: "disabled", alsoLabel: true},
	{tool: "kube-janitor", key: "janitor/ttl", value: "forever"},
}

func (m otherKeepMark) String() string {
	return m.tool + " is told to keep it: " + m.key + ": " + m.value
}

func keptByAnotherTool(in input) finding {
	for _, m := range otherKeepMarks {
		if listHas(in.pod.Annotations[m.key], m.value) || m.alsoLabel && listHas(in.pod.Labels[m.key], m.value) {
			return holdsBecause(m)
		}
	}
	return finding{}
}

// listHas looks in a comma-separated list. It ignores letter case, as Helm and Flux do.
func listHas(list, want string) bool {
	return list != "" && slices.ContainsFunc(strings.Split(list, ","), func(item string) bool {
		return strings.EqualFold(strings.TrimSpace(item), want)
	})
}

type appliedBy struct{ tool, key string }

func (d appliedBy) String() string {
	return d.tool + " applies it (" + d.key + "), and would create and run it again"
}

// appliedByGitOps leaves out hooks, which are not brought back when they are
// missing. A hook is one only to a tool that knows it: a Flux Kustomization
// applies a pod with a hook's annotation like any other.
func appliedByGitOps(in input) finding {
	labels, annotations := in.pod.Labels, in.pod.Annotations
	switch {
	case len(in.pod.OwnerReferences) > 0:
	case annotations[argoCDTrackingID] != "" && !isArgoCDHook(annotations):
		return holdsBecause(appliedBy{"Argo CD", argoCDTrackingID})
	case labels[argoCDInstance] != "" && !isArgoCDHook(annotations):
		return holdsBecause(appliedBy{"Argo CD", argoCDInstance})
	case labels[fluxKustomization] != "":
		return holdsBecause(appliedBy{"Flux", fluxKustomization})
	case labels[fluxHelmRelease] != "" && annotations[helmHook] == "":
		return holdsBecause(appliedBy{"Flux", fluxHelmRelease})
	}
	return finding{}
}

// isArgoCDHook follows Argo CD, which runs Helm's hooks unless its own annotation is there.
func isArgoCDHook(annotations map[string]string) bool {
	if hook, ok := annotations[argoCDHook]; ok {
		return strings.TrimSpace(hook) != "Skip"
	}
	return annotations[helmHook] != ""
}
