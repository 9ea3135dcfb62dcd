package report

import (
	"strconv"

	"podsweep/internal/text"
	"podsweep/sweep"
)

// jobKind is the kind of a Job, and also its noun in a sentence.
const jobKind = "Job"

// A tally counts pods and Jobs apart.
type tally struct{ pods, jobs int }

func (t *tally) add(record *sweep.Pod) {
	if record.IsJob() {
		t.jobs++
	} else {
		t.pods++
	}
}

func (t tally) plus(other tally) tally { return tally{t.pods + other.pods, t.jobs + other.jobs} }

func (t tally) total() int { return t.pods + t.jobs }

// String leaves out a kind that has none.
func (t tally) String() string {
	switch {
	case t.jobs == 0:
		return text.Count(t.pods, "pod")
	case t.pods == 0:
		return text.Count(t.jobs, jobKind)
	}
	return text.Count(t.jobs, jobKind) + " and " + text.Count(t.pods, "pod")
}

func (r Report) tally(outcome sweep.Outcome) tally {
	return tally{r.Count(outcome), r.CountJobs(outcome)}
}

// Removals says in words what a plan would remove.
func (r Report) Removals() string { return r.tally(sweep.WouldDelete).String() }

// showsJobs is false if no rule is for Jobs. In a comparison, only the old rules may have one.
func (r Report) showsJobs() bool { return len(r.JobRules) > 0 || r.JobsScanned > 0 }

// nouns names what the rules are about.
func (r Report) nouns() string {
	if r.showsJobs() {
		return "Job or pod"
	}
	return "pod"
}

// cell is a bare number where it can only mean pods.
func (r Report) cell(t tally) string {
	if !r.showsJobs() || t.total() == 0 {
		return strconv.Itoa(t.pods)
	}
	return t.String()
}

// nameOf spells a name as explain takes it.
func nameOf(record *sweep.Pod, withNamespace bool) string {
	name := record.Name
	if withNamespace {
		name = record.Namespace + "/" + name
	}
	if record.IsJob() {
		name = "job/" + name
	}
	return safe(name)
}

// standsInJobRow is true of a pod that fares as its Job does. If a cap or an
// error parts them, the Job's row would hide what happens to the pod.
func standsInJobRow(pod *sweep.Pod) bool {
	if pod.Was != nil && pod.Rule == "" {
		return pod.Was.Job() != nil
	}
	return pod.Job() != nil && pod.Job().Outcome == pod.Outcome
}
