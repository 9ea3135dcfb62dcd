package rules

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// readTime is how long an owner with needsPods: untilRead gets to read a result.
const readTime = time.Hour

// neededByOwner is the guard for the owners that use a pod as their record of the work.
func neededByOwner(in input) (strongest finding) {
	for i := range in.pod.OwnerReferences {
		ref := &in.pod.OwnerReferences[i]
		entries := in.set.entriesFor(ref)
		for _, entry := range entries {
			f := in.wouldNeed(ref, entry)
			if f.truth == yes {
				f = in.unlessOwnerIsDone(f, ownerNeedsPod{ref: ref, needs: entry.needsPods}, entries.canFinish())
			}
			if f.truth > strongest.truth {
				strongest = f
			}
		}
	}
	return strongest
}

// wouldNeed tests whether an owner that is still at work needs this pod.
func (e *evaluation) wouldNeed(ref *metav1.OwnerReference, entry *ownerEntry) finding {
	f := holdsIf(entry.needsPods == untilFinished)
	if entry.needsPods == untilRead && e.pod.Finished() {
		read := e.pod.AgeStart.Add(readTime)
		f = finding{truth: truthOf(e.pod.AgeStart.IsZero() || e.now.Before(read)), turnsAt: read}
	}
	if f.truth == no || entry.exceptWhen == nil {
		return f
	}
	switch excepted, err := e.excepts(entry); {
	case err != nil:
		return undecidedBy(exceptWhenFailed{ref, problemOf(err)})
	case excepted:
		return finding{}
	default:
		return f
	}
}

func (e *evaluation) excepts(entry *ownerEntry) (bool, error) {
	program, err := entry.exceptWhen.program()
	if err != nil {
		return false, err
	}
	return e.evaluateCEL(program)
}

// unlessOwnerIsDone releases a pod only for an owner that is confirmed finished or gone.
func (e *evaluation) unlessOwnerIsDone(f finding, reason ownerNeedsPod, canFinish bool) finding {
	lookup := e.ownerLookup(reason.ref)
	lookup.State, lookup.ForGuard = canFinish, true
	answer, wants := e.find(lookup)
	switch {
	case answer.Gone || canFinish && answer.hasFinished():
		return finding{}
	case !answer.Present || canFinish && answer.Problem != "":
		f.truth, reason.unknown = undecided, true
		if wants == nil {
			reason.problem = answer.Problem
		}
	}
	f.found, f.wants = reason, wants
	return f
}

// ownerGuardNeeds adds the owners that the guard may look up for a rule. A rule
// for any kind gets only the user's own entries: a grant for every operator
// that podsweep knows would be far more than most clusters use.
func ownerGuardNeeds(n *Needs, set *Set, r *rule) {
	if slices.Equal(r.owner, []string{"none"}) {
		return
	}
	mayHold := func(e *ownerEntry) bool {
		return e.needsPods == untilFinished || e.needsPods == untilRead && r.olderThan < readTime
	}
	if r.ownerKinds == nil {
		n.addEntries(set.owners, mayHold)
	}
	for _, kind := range r.ownerKinds {
		if entries := set.entriesNamed(kind); slices.ContainsFunc(entries, mayHold) {
			n.addKind(kind, entries)
		}
	}
}

// unknownController returns the pod's controller if a rule of the user's removes
// the pod without naming that custom kind, and no entry describes it either.
func (e *evaluation) unknownController(r *rule) *metav1.OwnerReference {
	if r.ownerKinds != nil || isPresetFile(r.source.File) {
		return nil
	}
	// The group of a custom resource always has a dot.
	if ref := metav1.GetControllerOfNoCopy(e.pod.Pod); ref != nil && strings.Contains(groupOf(*ref), ".") && len(e.set.entriesFor(ref)) == 0 {
		return ref
	}
	return nil
}
