package rules

import (
	"slices"
	"strings"

	"podsweep/internal/gitops"
)

// The guards in this file read what other tools put on a pod. Each mark counts
// only where its tool reads it.

const (
	argoCDSyncOptions = "argocd.argoproj.io/sync-options"
	fluxPrune         = "kustomize.toolkit.fluxcd.io/prune"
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

func appliedByGitOps(in input) finding {
	if mark := gitops.OnPod(&in.pod.ObjectMeta); mark != (gitops.Mark{}) {
		return holdsBecause(appliedBy{mark.Tool, mark.Key})
	}
	return finding{}
}
