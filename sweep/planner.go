package sweep

import (
	"context"
	"unique"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/rules"
)

// A planner has the Jobs and pods of one list judged, and keeps a record of each match.
type planner struct {
	evaluator *rules.Evaluator
	selects   func(labels map[string]string) bool
	found     *matches
	typos     *rules.Typos
	// withJob has the pods whose Job gets the next verdict.
	withJob []*Pod
	// plan receives the records once the list is complete.
	plan *matches
}

// newRecord copies what a verdict needs. That may come much later, and must not keep the whole object alive.
func newRecord(object *metav1.ObjectMeta, t traits) *Pod {
	return &Pod{Namespace: object.Namespace, Name: object.Name, UID: object.UID, resourceVersion: object.ResourceVersion, traits: t}
}

func (p *Pod) setVerdict(v rules.Verdict) {
	p.Namespace, p.verdict = unique.Make(p.Namespace).Value(), unique.Make(v.Reason).Value()
	p.Rule, p.Outcome, p.Since, p.decision, p.undecided = v.Rule, plannedOutcome(v.Decision), v.Since, v.Decision, v.Undecided
}

func (p *planner) addJob(ctx context.Context, job *batchv1.Job) error {
	checkTypos := p.typos.WatchJob(job)
	if !p.selects(job.Labels) {
		return p.evaluator.AddJob(ctx, job, nil)
	}
	record := newRecord(&job.ObjectMeta, traitsOfJob(job))
	return p.evaluator.AddJob(ctx, job, func(v rules.Verdict) {
		p.advise(v, checkTypos)
		if v.Protected {
			p.found.protectedJobs[v.Rule]++
		}
		record.setVerdict(v)
		record.run, p.withJob = &jobRun{job: record, pods: p.withJob, podCount: v.Pods}, nil
		for _, pod := range record.run.pods {
			pod.run = record.run
		}
		p.found.jobs = append(p.found.jobs, record)
	})
}

func (p *planner) endJobs(ctx context.Context, problem string) error {
	return p.evaluator.EndJobs(ctx, problem)
}

func (p *planner) add(ctx context.Context, pod *corev1.Pod) error {
	checkTypos := p.typos.Watch(pod)
	// A pod that is not selected still ranks among the newest, and goes with its Job.
	record, selected := newRecord(&pod.ObjectMeta, traitsOf(pod)), p.selects(pod.Labels)
	return p.evaluator.Add(ctx, pod, func(v rules.Verdict) {
		if v.Decision == rules.Ignore || !selected && !v.WithJob {
			return
		}
		p.advise(v, checkTypos)
		if v.Protected {
			p.found.protected[v.Rule]++
		}
		record.setVerdict(v)
		if p.found.pods = append(p.found.pods, record); v.WithJob {
			p.withJob = append(p.withJob, record)
		}
	})
}

func (p *planner) advise(v rules.Verdict, checkTypos func(rules.Verdict)) {
	if p.found.addAdvice(v); checkTypos != nil {
		checkTypos(v)
	}
}

func (p *planner) finish(ctx context.Context) error { return p.evaluator.Finish(ctx) }

func (p *planner) commit() { p.plan.merge(p.found) }
