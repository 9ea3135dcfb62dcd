package rules

import (
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/podstate"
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
			v.warn("matches only a pod that it owns directly, and its own pods belong to a " + through)
		}
		if !qualified {
			return ownerKind{kind: kind, group: builtIn.group}
		}
	}
	if typed == word && strings.HasSuffix(kind, "s") {
		v.warn("looks like a resource, and matches only if the kind is spelled so; a kind is singular, as in TaskRun")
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

func (e *evaluation) ownedBy(kind ownerKind) bool {
	return slices.ContainsFunc(e.pod.OwnerReferences, kind.matches)
}

func readOwnerKind(v value, r *rule) check {
	r.ownerKinds = anyOf(v, readOneKind)
	return check{
		test:     func(in input) finding { return holdsIf(slices.ContainsFunc(r.ownerKinds, in.ownedBy)) },
		describe: fromPod(describeOwners),
	}
}

func describeOwners(pod *podstate.Pod) string { return owners(pod.OwnerReferences).String() }

var ownerStateNames = []string{"none", "gone", "missing", "present"}

func readOwner(v value, r *rule) check {
	r.owner = v.choices(ownerStateNames...)
	none, gone, present := r.ownerStates()
	c := check{
		test: func(in input) finding {
			switch {
			case len(in.pod.OwnerReferences) == 0:
				return finding{truth: truthOf(none), found: owners(nil)}
			case gone == present:
				return holdsIf(gone)
			}
			f := in.anOwnerExists()
			if gone {
				f.truth = f.truth.not()
			}
			return f
		},
		describe: fromPod(describeOwners),
	}
	if gone != present {
		c.needs = func(n *Needs) { n.addOwners(r.kindsToLookUp()) }
	}
	return c
}

// anOwnerExists is no only if every owner is confirmed gone.
func (e *evaluation) anOwnerExists() finding {
	var f finding
	for i := range e.pod.OwnerReferences {
		ref := &e.pod.OwnerReferences[i]
		answer, wants := e.find(Lookup{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: e.pod.Namespace, Name: ref.Name, UID: ref.UID})
		f.wants = append(f.wants, wants...)
		if answer.Present {
			return finding{truth: yes, found: ownerExists{ref}, wants: f.wants}
		}
		if !answer.decided() {
			f.truth, f.found = undecided, ownerUnknown{ref, answer.Problem}
		}
	}
	if f.truth == no {
		f.found = ownersGone(e.pod.OwnerReferences)
	}
	return f
}

// kindsToLookUp returns the kinds that the owners of a matching pod can have,
// or nil for any kind.
func (r *rule) kindsToLookUp() []ownerKind {
	if r.ownerKinds == nil && r.parent != nil {
		return r.parent.ownerKinds
	}
	return r.ownerKinds
}

// ownerStates returns which of the three states the rule accepts. It needs a
// look-up only if it tells gone from present.
func (r *rule) ownerStates() (none, gone, present bool) {
	missing := slices.Contains(r.owner, "missing")
	return missing || slices.Contains(r.owner, "none"), missing || slices.Contains(r.owner, "gone"), slices.Contains(r.owner, "present")
}
