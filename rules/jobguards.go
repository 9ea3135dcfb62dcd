package rules

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/internal/duration"
	"podsweep/internal/gitops"
	"podsweep/internal/text"
)

// jobGuards are those that a Job shows by itself. The ones that depend on other
// Jobs and on pods are in jobs.go.
var jobGuards = []guard{
	{"keep mark", deleteAndForce, check{test: markedKeep}},
	{"unreadable ttl", deleteAndForce, check{test: unreadableTTL}},
	{"misspelled mark", deleteAndForce, check{test: misspelledMark}},
	{"terminating", deleteAndForce, check{test: alreadyTerminating}},
	{"finalizer", deleteAndForce, check{test: finishedWithFinalizer}},
	{"another tool's keep mark", deleteAndForce, check{test: keptByAnotherTool}},
	{"its own ttlSecondsAfterFinished", deleteAndForce, check{test: withinOwnTTL}},
	{"declared by a tool", onlyDelete, check{test: declaredJob}},
	{"owned by an operator", onlyDelete, check{test: ownedJob}},
}

const releaseByForce = "; if it will not, select the Job in a rule with kind: Job and action: force"

func withinOwnTTL(in input) finding {
	seconds := in.job.Spec.TTLSecondsAfterFinished
	if seconds == nil {
		return finding{}
	}
	ttl := time.Duration(*seconds) * time.Second
	if end := in.pod.AgeStart.Add(ttl); in.pod.AgeStart.IsZero() || in.now.Before(end) {
		return finding{truth: yes, found: hasOwnTTL{ttl}, turnsAt: end}
	}
	return finding{}
}

func declaredJob(in input) finding {
	if mark := gitops.OnJob(&in.job.ObjectMeta); mark != (gitops.Mark{}) {
		return holdsBecause(isDeclared{mark})
	}
	return finding{}
}

var scaledJobKind = ownerKind{kind: "scaledjob", group: "keda.sh"}

// ownedJob counts every owner, since some that create a missing Job again are not its controller.
func ownedJob(in input) (strongest finding) {
	for i := range in.job.OwnerReferences {
		ref := &in.job.OwnerReferences[i]
		if cronJobKind.matches(*ref) || scaledJobKind.matches(*ref) {
			continue
		}
		lookup := in.ownerLookup(ref)
		lookup.ForGuard = true
		switch answer, wants := in.find(lookup); {
		case answer.Present:
			return holdsBecause(hasOwner{ref, ""})
		case !answer.Gone:
			strongest = finding{truth: undecided, found: hasOwner{ref, answer.Problem}, wants: append(strongest.wants, wants...)}
		}
	}
	return strongest
}

// Why a guard holds a Job.
type (
	hasOwnTTL  struct{ ttl time.Duration }
	isDeclared struct{ gitops.Mark }
	hasOwner   struct {
		ref     *metav1.OwnerReference
		problem string
	}
	isLastRun struct{ cronJob string }
	isAwaited struct{ pod string }
	heldByPod struct {
		pod string
		why detail
	}
)

func (d hasOwnTTL) String() string {
	return "its ttlSecondsAfterFinished of " + duration.Format(d.ttl) + " has not passed; Kubernetes removes it then"
}

func (d isDeclared) String() string {
	return fmt.Sprintf("%s applies it (%s), and the next sync or apply would run it again%s", d.Tool, text.Clip(d.Key, maxWordBytes), releaseByForce)
}

func (d hasOwner) String() string {
	if d.problem != "" {
		return "its " + ownerName(d.ref) + " is not known to be gone (" + d.problem + "), and may create and run it again" + releaseByForce
	}
	return "its " + ownerName(d.ref) + " may create and run it again" + releaseByForce
}

func (d isLastRun) String() string {
	return "the newest finished Job of the CronJob " + d.cronJob + "; it can go once a later one has finished"
}

func (d isAwaited) String() string {
	return "an init container of the pod " + d.pod + " names it, and may wait for it at every start; it can go once no unfinished pod does"
}

func (d heldByPod) String() string { return "its pod " + d.pod + " stays: " + d.why.String() }
