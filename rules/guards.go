package rules

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// A guard stops a removal whatever the rules say. Unless its test says no, it
// holds the pod, and what it found is the reason.
type guard struct {
	name  string
	stops []action
	check
}

var (
	onlyDelete     = []action{actionDelete}
	onlyForce      = []action{actionForce}
	deleteAndForce = []action{actionDelete, actionForce}
)

var guards = []guard{
	{"mirror pod", deleteAndForce, check{test: mirrorPod}},
	{"own pod", deleteAndForce, check{test: ownPod}},
	{"keep mark", deleteAndForce, check{test: markedKeep}},
	{"unreadable ttl", deleteAndForce, check{test: unreadableTTL}},
	{"misspelled mark", deleteAndForce, check{test: misspelledMark}},
	{"live StatefulSet pod", onlyForce, check{test: liveStatefulSetPod}},
	{"terminating", onlyDelete, check{test: alreadyTerminating}},
	{"finalizer", onlyDelete, check{test: finishedWithFinalizer}},
	{"another tool's keep mark", onlyDelete, check{test: keptByAnotherTool}},
	{"applied by GitOps", onlyDelete, check{test: appliedByGitOps}},
	{"debug container", onlyDelete, check{test: runningDebugContainer}},
	{"scheduling gate", onlyDelete, check{test: schedulingGate}},
	{"needed by its owner", onlyDelete, check{test: neededByOwner, needs: ownerGuardNeeds}},
	{"misspelled owner entry", onlyDelete, check{test: misspelledEntry}},
	{"member of a gang", onlyDelete, check{test: neededByGang}},
}

// guardAgainst returns the finding of the first guard that stops this action,
// or else of the first that might. So a look-up is wanted only if its answer
// could release the pod.
func (e *evaluation) guardAgainst(a action) (strongest finding) {
	for i := 0; i < len(e.guards) && strongest.truth != yes; i++ {
		if g := &e.guards[i]; slices.Contains(g.stops, a) {
			if f := g.test(input{evaluation: e}); f.truth > strongest.truth {
				strongest = f
			}
		}
	}
	return strongest
}

func mirrorPod(in input) finding {
	if _, mirror := in.pod.Annotations[corev1.MirrorPodAnnotationKey]; mirror {
		return holdsBecause(isMirrorPod{})
	}
	return finding{}
}

func ownPod(in input) finding {
	self := in.facts.Self
	if self.Name != "" && self.Name == in.pod.Name && (self.Namespace == "" || self.Namespace == in.pod.Namespace) {
		return holdsBecause(isOwnPod{})
	}
	return finding{}
}

func liveStatefulSetPod(in input) finding {
	if !in.pod.Finished() && in.ownedBy(ownerKind{kind: "statefulset", anyGroup: true}) {
		return holdsBecause(isLiveStatefulSetPod{})
	}
	return finding{}
}

func alreadyTerminating(in input) finding {
	if in.pod.Terminating() {
		return holdsBecause(isTerminating{})
	}
	return finding{}
}

func finishedWithFinalizer(in input) finding {
	if in.pod.Finished() && len(in.pod.Finalizers) > 0 {
		return holdsBecause(hasFinalizers(in.pod.Finalizers))
	}
	return finding{}
}

func runningDebugContainer(in input) finding {
	if name, running := in.pod.DebugContainer(); running {
		return holdsBecause(isBeingDebugged{name})
	}
	return finding{}
}

func schedulingGate(in input) finding {
	if gates := in.pod.Spec.SchedulingGates; len(gates) > 0 {
		return holdsBecause(hasSchedulingGate{gates[0].Name})
	}
	return finding{}
}
