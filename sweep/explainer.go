package sweep

import (
	"cmp"
	"context"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/rules"
)

// An explainer looks for the pods or the Jobs of one name in one list.
type explainer struct {
	*search
	evaluator               *rules.Evaluator
	now                     time.Time
	judgesJobs, needsOthers bool
	selects                 func(labels map[string]string) bool

	// For a Job, pods has its pods.
	jobs []*batchv1.Job
	pods []*corev1.Pod
	// planned has the verdict that a plan gives each pod.
	planned   map[*corev1.Pod]rules.Verdict
	explained []*Explanation
}

func (e *explainer) searches(namespace string) bool {
	return len(e.namespaces) == 0 || slices.Contains(e.namespaces, namespace)
}

func (e *explainer) addJob(ctx context.Context, job *batchv1.Job) error {
	if !e.searches(job.Namespace) {
		return nil
	}
	if e.isJob && job.Name == e.name {
		e.jobs = append(e.jobs, job)
	}
	if !e.selects(job.Labels) {
		return e.evaluator.AddJob(ctx, job, nil)
	}
	return e.evaluator.AddJob(ctx, job, func(rules.Verdict) {})
}

func (e *explainer) endJobs(ctx context.Context, problem string) error {
	return e.evaluator.EndJobs(ctx, problem)
}

func jobOf(pod *corev1.Pod) (ref metav1.OwnerReference) {
	for _, ref := range pod.OwnerReferences {
		if ref.Kind == "Job" && ref.APIVersion == "batch/v1" {
			return ref
		}
	}
	return ref
}

// owns compares the UIDs only if both have one, as a fixture may not.
func owns(job *batchv1.Job, pod *corev1.Pod) bool {
	return pod.Namespace == job.Namespace && slices.ContainsFunc(pod.OwnerReferences, func(ref metav1.OwnerReference) bool {
		if ref.UID != "" && job.UID != "" {
			return ref.UID == job.UID
		}
		return ref.Kind == "Job" && ref.Name == job.Name
	})
}

func (e *explainer) add(ctx context.Context, pod *corev1.Pod) error {
	wanted := !e.isJob && pod.Name == e.name || slices.ContainsFunc(e.jobs, func(job *batchv1.Job) bool { return owns(job, pod) })
	switch {
	case !e.searches(pod.Namespace) || !wanted && !e.needsOthers:
		return nil
	case !wanted:
		return e.evaluator.Add(ctx, pod, func(rules.Verdict) {})
	}
	e.pods = append(e.pods, pod)
	return e.evaluator.Add(ctx, pod, func(v rules.Verdict) { e.planned[pod] = v })
}

func (e *explainer) finish(ctx context.Context) error {
	err := e.evaluator.Finish(ctx)
	for i := 0; err == nil && i < len(e.jobs); i++ {
		err = e.explainJob(ctx, e.jobs[i])
	}
	for i := 0; err == nil && !e.isJob && i < len(e.pods); i++ {
		err = e.explainPod(ctx, e.pods[i])
	}
	return cmp.Or(err, context.Cause(ctx))
}

func (e *explainer) explainJob(ctx context.Context, job *batchv1.Job) error {
	pods := slices.DeleteFunc(slices.Clone(e.pods), func(pod *corev1.Pod) bool { return !owns(job, pod) })
	steps, err := e.evaluator.ExplainJob(ctx, job, pods)
	e.record(steps, &job.ObjectMeta).IsJob = true
	return err
}

func (e *explainer) explainPod(ctx context.Context, pod *corev1.Pod) error {
	steps, err := e.evaluator.Explain(ctx, pod)
	// Its own rules do not show what its Job's rule makes of it.
	if planned := e.planned[pod]; planned.WithJob || steps.Decision == rules.Ignore && planned.Decision != rules.Ignore {
		steps.Verdict, steps.Due = planned, time.Time{}
	}
	if explanation := e.record(steps, &pod.ObjectMeta); e.judgesJobs {
		explanation.Job = jobOf(pod).Name
	}
	return err
}

func (e *explainer) record(steps rules.Explanation, object *metav1.ObjectMeta) *Explanation {
	if !e.selects(object.Labels) && !steps.WithJob {
		steps.Verdict, steps.Due = rules.Verdict{Reason: "its labels do not match --selector"}, time.Time{}
	}
	explanation := &Explanation{Explanation: steps, Namespace: object.Namespace, Name: object.Name, Outcome: plannedOutcome(steps.Decision), Now: e.now}
	e.explained = append(e.explained, explanation)
	return explanation
}

func (e *explainer) commit() { e.found = append(e.found, e.explained...) }
