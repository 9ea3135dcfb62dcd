package rules

import (
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// builtInKinds are the kinds whose bare name does not stand for a custom
// resource of the same name, with the resource to read for the workloads.
var builtInKinds = []builtInKind{
	{"replicaset", "apps", "replicasets", true},
	{"statefulset", "apps", "statefulsets", true},
	{"daemonset", "apps", "daemonsets", true},
	{"job", "batch", "jobs", true},
	{"replicationcontroller", "", "replicationcontrollers", true},
	{"deployment", "apps", "deployments", false},
	{"cronjob", "batch", "cronjobs", false},
	{"pod", "", "pods", false},
	{kind: "node"}, {kind: "namespace"}, {kind: "service"}, {kind: "serviceaccount"},
	{kind: "configmap"}, {kind: "secret"}, {kind: "persistentvolume"}, {kind: "persistentvolumeclaim"},
}

var ownsThrough = map[string]string{"deployment": "ReplicaSet", "cronjob": "Job"}

type builtInKind struct {
	kind, group, resource string
	// makesPods is true of the controllers that own pods directly.
	makesPods bool
}

type ownerKind struct {
	kind, group string
	anyGroup    bool
}

var (
	kindPattern    = regexp.MustCompile(`^[a-z][a-z0-9-]*(\.[a-z0-9-]+)*$`)
	versionPattern = regexp.MustCompile(`^v\d+((alpha|beta)\d+)?(\.|$)`)
)

func readOneKind(v value) ownerKind {
	typed, ok := v.word()
	word := strings.ToLower(typed)
	kind, group, qualified := strings.Cut(word, ".")
	if ok && (!kindPattern.MatchString(word) || versionPattern.MatchString(group)) {
		v.refuse("can never match; write Kind or Kind.group with no version, such as Workflow.argoproj.io, and [A, B] for several")
	}
	for _, builtIn := range builtInKinds {
		if kind == builtIn.kind+"s" && (!qualified || group == builtIn.group) {
			v.refuse("can never match; write the kind in the singular")
		}
		if kind != builtIn.kind {
			continue
		}
		if qualified && group != builtIn.group && slices.Contains([]string{"apps", "batch", "core"}, group) {
			v.refuse("can never match; that kind is not in that group, so write its bare name")
		}
		if through := ownsThrough[kind]; through != "" {
			v.doubt("matches only a pod that it owns directly, and its own pods belong to a " + through)
		}
		if !qualified {
			return ownerKind{kind: kind, group: builtIn.group}
		}
	}
	if typed == word && strings.HasSuffix(kind, "s") {
		v.doubt("looks like a resource, and matches only if the kind is spelled so; a kind is singular, as in TaskRun")
	}
	return ownerKind{kind: kind, group: group, anyGroup: !qualified}
}

func (k ownerKind) matches(ref metav1.OwnerReference) bool {
	return strings.EqualFold(ref.Kind, k.kind) && (k.anyGroup || strings.EqualFold(groupOf(ref), k.group))
}

func groupOf(ref metav1.OwnerReference) string {
	if group, _, ok := strings.Cut(ref.APIVersion, "/"); ok {
		return group
	}
	return ""
}

func (s *subject) ownedBy(kind ownerKind) bool {
	return slices.ContainsFunc(s.pod.OwnerReferences, kind.matches)
}

func readOwnerKind(v value, r *rule) test {
	r.ownerKinds = anyOf(v, readOneKind)
	return func(s *subject) finding {
		return s.saw(slices.ContainsFunc(r.ownerKinds, s.ownedBy), s.ownerNames)
	}
}

func (s *subject) ownerNames() string {
	if len(s.pod.OwnerReferences) == 0 {
		return "no owner"
	}
	var names []string
	for _, ref := range s.pod.OwnerReferences {
		names = append(names, ownerName(ref))
	}
	return strings.Join(names, ", ")
}

func ownerName(ref metav1.OwnerReference) string {
	return "owner " + strings.TrimSuffix(ref.Kind+"."+groupOf(ref), ".") + "/" + ref.Name
}

var ownerStateNames = []string{"none", "gone", "missing", "present"}

func readOwner(v value, r *rule) test {
	r.owner = v.choices(ownerStateNames...)
	none, gone, present := r.ownerStates()
	return func(s *subject) finding {
		if len(s.pod.OwnerReferences) == 0 {
			return s.cite(none, s.ownerNames)
		}
		if gone == present {
			return s.saw(gone, s.ownerNames)
		}
		doubt := ""
		for _, ref := range s.pod.OwnerReferences {
			answer := s.find(Lookup{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: s.pod.Namespace, Name: ref.Name, UID: ref.UID})
			if answer.Present {
				return s.cite(present, func() string { return ownerName(ref) + " exists" })
			}
			if !answer.decided() {
				doubt = ownerName(ref) + ": " + answer.Problem
			}
		}
		if doubt != "" {
			return undecided(doubt)
		}
		return s.cite(gone, func() string { return s.ownerNames() + " is gone" })
	}
}

// ownerStates returns which of the three states the rule accepts. It needs a
// look-up only if it tells gone from present.
func (r *rule) ownerStates() (none, gone, present bool) {
	missing := slices.Contains(r.owner, "missing")
	return missing || slices.Contains(r.owner, "none"), missing || slices.Contains(r.owner, "gone"), slices.Contains(r.owner, "present")
}
