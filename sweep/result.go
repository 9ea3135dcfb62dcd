package sweep

import (
	"cmp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/kube"
	"podsweep/rules"
)

// An Outcome is what became of a pod.
type Outcome string

// The outcomes.
const (
	WouldDelete Outcome = "would-delete"
	Deleted     Outcome = "deleted"
	Gone        Outcome = "gone"
	Changed     Outcome = "changed"
	Kept        Outcome = "kept"
	Reported    Outcome = "reported"
	Blocked     Outcome = "blocked"
	Deferred    Outcome = "deferred"
	Failed      Outcome = "failed"
)

// Outcomes returns every outcome, in the order that reports show them.
func Outcomes() []Outcome {
	return []Outcome{WouldDelete, Deleted, Gone, Changed, Deferred, Reported, Kept, Blocked, Failed}
}

// NoMatch is the reason of a pod that stays because no rule selects it.
const NoMatch = "no removing or reporting rule matches"

// A Pod is the small record kept of a pod that a rule matched, or might. In
// Result.Jobs it stands for a Job.
type Pod struct {
	Namespace, Name string
	UID             types.UID
	Rule            string
	Outcome         Outcome
	// Since is where the pod's age counts from.
	Since time.Time
	// Was is set by Compare, to the pod under the other rules.
	Was *Pod

	// verdict says why the rules decided as they did; detail, what came between.
	verdict         string
	detail          *detail
	resourceVersion string
	decision        rules.Decision
	undecided       bool
	traits          traits
	// run is set for a Job, and for the pods that go with it.
	run *jobRun
	// permit is set while its plan may remove the pod.
	permit *permit
}

// Reason says why the pod has its outcome.
func (p *Pod) Reason() string {
	if p.detail == nil {
		return p.verdict
	}
	return p.detail.String() + "; " + p.verdict
}

// Undecided reports whether the pod stays only because something is not known.
func (p *Pod) Undecided() bool { return p.undecided }

// DeferredBecause says what kept a Deferred pod from being removed, without the
// verdict. For any other pod it returns "".
func (p *Pod) DeferredBecause() string {
	if p.Outcome != Deferred || p.detail == nil {
		return ""
	}
	return p.detail.String()
}

func (p *Pod) ref() kube.PodRef {
	return kube.PodRef{IsJob: p.IsJob(), Namespace: p.Namespace, Name: p.Name, UID: p.UID, ResourceVersion: p.resourceVersion}
}

func (p *Pod) key() types.NamespacedName {
	return types.NamespacedName{Namespace: p.Namespace, Name: p.Name}
}

func oldestFirst(a, b *Pod) int {
	if byAge := a.Since.Compare(b.Since); byAge != 0 {
		return byAge
	}
	if byRun := cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.runName(), b.runName())); byRun != 0 {
		return byRun
	}
	switch {
	case a.IsJob() == b.IsJob():
		return strings.Compare(a.Name, b.Name)
	case a.IsJob():
		return 1
	default:
		return -1
	}
}

func plannedOutcome(d rules.Decision) Outcome {
	switch {
	case d.Removes():
		return WouldDelete
	case d == rules.Report:
		return Reported
	case d == rules.Block:
		return Blocked
	default:
		return Kept
	}
}

// A Result is a plan, and after Apply what came of it.
type Result struct {
	// Pods are oldest first.
	Pods    []*Pod
	Scanned int
	// Jobs are oldest first too. They are listed only if a rule has kind: Job.
	Jobs        []*Pod
	JobsScanned int
	// JobRules names the rules that can decide about a Job.
	JobRules []string
	// Rules names every rule, whether or not it matched.
	Rules []string
	// Protected has, for every keep rule, how many pods it saved from removal. A
	// pod that several keep counts for the one that it names.
	Protected map[string]int
	// ProtectedJobs is the same for Jobs.
	ProtectedJobs map[string]int
	// MarksIgnored is set if RBAC forbade a read of the marks above a pod.
	MarksIgnored bool
	LeftOut      []LeftOut
	// Now is the time by which the pods were judged.
	Now time.Time
	// Err is what went wrong, apart from single pods that failed.
	Err error

	// refusedReads are those of the Jobs, and of the owners that the user has described.
	refusedReads []Permission
	// scope is the namespaces that the scan has covered.
	scope *scope
	// permit is nil unless the plan may be applied.
	permit *permit
}

// LeftOut is a namespace that was excluded, or could not be listed.
type LeftOut struct {
	Namespace, Reason string
}

// Count returns how many pods have the outcome.
func (r *Result) Count(outcome Outcome) int { return count(r.Pods, outcome) }

// CountJobs returns how many Jobs have the outcome.
func (r *Result) CountJobs(outcome Outcome) int { return count(r.Jobs, outcome) }

func count(pods []*Pod, outcome Outcome) int {
	n := 0
	for _, pod := range pods {
		if pod.Outcome == outcome {
			n++
		}
	}
	return n
}

// Succeeded reports whether the sweep worked. Deferred and blocked pods do not
// count against that.
func (r *Result) Succeeded() bool {
	return r.Err == nil && r.Count(Failed)+r.CountJobs(Failed) == 0
}
