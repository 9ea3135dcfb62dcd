// Package survey finds the dead pods of a cluster and those to look at, groups them
// by what produced them, and drafts rules for the groups. It needs no rule, and
// reads owners where it may. It also counts the finished Jobs.
//
// Each such pod is reduced to a shape: what stays the same from run to run. Only
// the shapes and their tallies are kept. Once the scan is over, the shapes are
// joined into producers, and each producer gets a selector that fits no other.
package survey

import (
	"cmp"
	"context"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/podstate"
	"podsweep/rules"
	"podsweep/sweep"
)

// A Result is a survey.
type Result struct {
	// Groups has the worst first: those with the most pods.
	Groups  []*Group
	Scanned int
	// Jobs has the finished Jobs, the largest group first.
	Jobs        []*JobGroup
	JobsScanned int
	// AllJobs is false if some Jobs could not be listed.
	AllJobs bool
	// AllOwners is false if some owners of unfinished pods could not be read.
	AllOwners bool
	LeftOut   []sweep.LeftOut
	// Now is the time by which the pods were judged.
	Now time.Time
	// HasRules is false if no rules were given, so that every pod is uncovered.
	HasRules bool
	Err      error

	// ruleNames are those of the given rules.
	ruleNames []string
}

// A Basis is what a producer is known by.
type Basis string

// The bases, in the order in which they are tried.
const (
	ByPreset     Basis = "preset"
	ByController Basis = "controller"
	ByLabel      Basis = "label"
	ByName       Basis = "name"
	ByManager    Basis = "manager"
	// ByOwner and ByGenerateName are for Jobs.
	ByOwner        Basis = "owner"
	ByGenerateName Basis = "generateName"
	// ByNothing is for the pods that share nothing of use.
	ByNothing Basis = "nothing"
)

// A Group is the pods of one producer in one state. Its texts come from pods.
type Group struct {
	// Producer is a preset's name, a Kind.group, key=value, a name's start with *, or the like.
	Producer        string
	Basis           Basis
	State           State
	Pods, Uncovered int
	// Namespaces has those with the most pods first.
	Namespaces []NamespaceCount
	// Oldest is since when the first of the pods has been in the state.
	Oldest time.Time
	// ArrivalsPerDay is the pods over the days since Oldest, or over one day if that is less.
	ArrivalsPerDay float64
	// Examples are the oldest few, as namespace/name.
	Examples []string
	Holds    Holdings

	producer *producer
}

// A NamespaceCount is a group's pods in one namespace.
type NamespaceCount struct {
	Namespace string
	Pods      int
}

// Holdings is what a group keeps from others, besides count/pods quota for each pod.
type Holdings struct {
	// Claims counts the volume claims that cannot be deleted.
	Claims int
	// Requests is the CPU, memory and GPUs of the unfinished pods on nodes.
	Requests corev1.ResourceList
}

// Run surveys the pods and the Jobs. The set may be nil.
func Run(ctx context.Context, source sweep.Source, set *rules.Set, opts sweep.Options) *Result {
	result := &Result{HasRules: set != nil}
	if set != nil {
		result.ruleNames = set.Names()
	}
	presets, err := loadPresets()
	if err != nil {
		return &Result{Err: err}
	}
	byOwner, err := ownerRules(set)
	if err != nil {
		return &Result{Err: err}
	}
	var shapes shapeTable
	jobs, podsOfJobs := jobTable{}, jobPods{byJob: map[uint64][]*tally{}}
	addPod := func(pod *corev1.Pod, verdict rules.Verdict, now time.Time) {
		p := podstate.Of(pod)
		state, since := stateOf(&p, verdict, now)
		if state == "" {
			return
		}
		covered := len(covering(set, pod, state, since, now)) > 0
		preset := presets.recognising(covering(presets.all, pod, state, since, now))
		sum := shapes.add(&p, state, preset, !covered && result.usesPreset(preset))
		sum.add(&p, since, covered)
		if !covered && state == Finished && set != nil && set.JudgesJobs() {
			podsOfJobs.add(pod, sum)
		}
	}
	addJob := func(job *batchv1.Job, now time.Time) {
		jobs.add(job, set, now)
		podsOfJobs.cover(job, set, now)
	}
	scan := sweep.Visit(ctx, source, opts, sweep.Visitor{Rules: byOwner, Pod: addPod, Job: addJob})
	result.Jobs, result.JobsScanned, result.AllJobs, result.AllOwners = jobs.groups(scan.Now), scan.JobsScanned, scan.AllJobs, scan.AllOwners
	result.Scanned, result.LeftOut, result.Now, result.Err = scan.Scanned, scan.LeftOut, scan.Now, scan.Err

	for _, p := range findProducers(shapes.final()) {
		result.Groups = append(result.Groups, p.groups(result.Now)...)
	}
	slices.SortFunc(result.Groups, func(a, b *Group) int {
		return cmp.Or(cmp.Compare(b.Pods, a.Pods), cmp.Compare(a.Producer, b.Producer), cmp.Compare(a.State, b.State))
	})
	return result
}

// groups returns one group for each state.
func (p *producer) groups(now time.Time) (groups []*Group) {
	for _, state := range States() {
		var sum tally
		for _, s := range p.shapes {
			if s.state == state {
				sum.merge(&s.tally)
			}
		}
		if sum.pods > 0 {
			group := sum.group(now)
			group.Producer, group.Basis, group.State, group.producer = p.name, p.basis, state, p
			groups = append(groups, group)
		}
	}
	return groups
}
