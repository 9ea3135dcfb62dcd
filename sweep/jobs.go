package sweep

import (
	"cmp"
	"slices"
)

// A jobRun ties a Job to the pods that go with it.
type jobRun struct {
	job  *Pod
	pods []*Pod
	// podCount also counts the pods of a Job that stays.
	podCount int
	// remaining counts the pods that Apply has yet to remove.
	remaining int
}

// IsJob reports whether the record is that of a Job.
func (p *Pod) IsJob() bool { return p.run != nil && p.run.job == p }

// Job returns the Job that a pod goes with, or nil.
func (p *Pod) Job() *Pod {
	if p.run == nil || p.IsJob() {
		return nil
	}
	return p.run.job
}

// PodCount returns how many pods a Job had at the scan.
func (p *Pod) PodCount() int {
	if !p.IsJob() {
		return 0
	}
	return p.run.podCount
}

// copyKindOf makes p a Job if the original is one, but ties it to no other record.
func (p *Pod) copyKindOf(original *Pod) {
	p.run = nil
	if original.IsJob() {
		p.run = &jobRun{job: p, podCount: original.PodCount()}
	}
}

// All returns the pods and the Jobs in the order of removal, in which a Job
// directly follows its last pod.
func (r *Result) All() []*Pod {
	if len(r.Jobs) == 0 {
		return r.Pods
	}
	all := slices.Concat(r.Pods, r.Jobs)
	slices.SortStableFunc(all, oldestFirst)
	return all
}

// add puts a record into the list for its kind.
func (r *Result) add(p *Pod) {
	if p.IsJob() {
		r.Jobs = append(r.Jobs, p)
	} else {
		r.Pods = append(r.Pods, p)
	}
}

func (r *Result) sort() {
	slices.SortFunc(r.Pods, oldestFirst)
	slices.SortFunc(r.Jobs, oldestFirst)
}

// followPods gives a Job the outcome of the first of its pods that is not to go.
func (p *Pod) followPods() {
	if !p.IsJob() || p.Outcome != WouldDelete {
		return
	}
	if i := slices.IndexFunc(p.run.pods, func(pod *Pod) bool { return pod.Outcome != WouldDelete }); i >= 0 {
		p.stayWith(p.run.pods[i])
	}
}

func (p *Pod) stayWith(pod *Pod) {
	why := *cmp.Or(pod.detail, &detail{cause: outsideOptions})
	why.ofPod = pod.Name
	p.Outcome, p.detail = pod.Outcome, &why
}

// waitsForPlace is true of a Job with a pod that has no place under the caps.
func (p *Pod) waitsForPlace() bool {
	return p.IsJob() && slices.ContainsFunc(p.run.pods, func(pod *Pod) bool { return pod.Outcome == Deferred })
}

func (p *Pod) noun() string {
	if p.IsJob() {
		return "Job"
	}
	return "pod"
}

// runName is the same for a Job and the pods that go with it.
func (p *Pod) runName() string {
	if p.run != nil {
		return p.run.job.Name
	}
	return p.Name
}
