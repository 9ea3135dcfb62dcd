package rules

import (
	"context"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// A PodResult is one pod of an explained Job.
type PodResult struct {
	Name, Phase string
	// Reason is empty unless the pod holds its Job.
	Reason string
}

// ExplainJob is like Explain, for a Job that was added, and all its pods.
func (e *Evaluator) ExplainJob(ctx context.Context, job *batchv1.Job, pods []*corev1.Pod) (Explanation, error) {
	return e.explain(ctx, func() Explanation {
		x := explainer{evaluation: e.set.newJobEvaluation(job, e.facts, e.now), ranking: &e.ranking}
		record := e.jobs.find(job.Namespace, job.Name, job.UID)
		fixed := []finding{e.jobs.lastRun(record), record.awaited()}
		explanation := x.explain(func(at time.Time) judgement {
			j := e.set.newJobEvaluation(job, e.facts, at).judgeRanked(&e.ranking)
			if j.decision.Removes() {
				byPods, _ := x.explainPods(pods, at)
				final := jobRecord{conclusion: j.conclusion, report: j.report}
				final.holdIf(append(fixed, byPods)...)
				j.conclusion, j.heldUntil = final.conclusion, byPods.turnsAt
			}
			return j
		})
		byPods, results := x.explainPods(pods, e.now)
		for i, name := range []string{"last run of a CronJob", "awaited by a pod", "held by its pod"} {
			explanation.Guards = append(explanation.Guards, GuardResult{name, joinActions(deleteAndForce, ", "), append(fixed, byPods)[i].foundOr("")})
		}
		explanation.PodResults, explanation.Pods, explanation.Wants = results, len(pods), x.wants
		return explanation
	})
}

// explainPods returns how the pods hold their Job at a time, together and one by one.
func (x *explainer) explainPods(pods []*corev1.Pod, at time.Time) (strongest finding, results []PodResult) {
	for _, pod := range pods {
		e := x.set.newEvaluation(pod, x.facts, at)
		own := e.judgeRanked(x.ranking)
		hold, f := e.wouldHoldJob(own.conclusion)
		member := jobPod{hold: hold}
		member.receive(own.conclusion, keptAsNewest(own.ranks))
		x.wants = append(append(x.wants, own.wants...), f.wants...)

		result := PodResult{Name: pod.Name, Phase: e.pod.PhaseName()}
		if member.hold.truth != no {
			result.Reason = member.hold.why.String()
		}
		if results = append(results, result); member.hold.truth > strongest.truth {
			strongest = finding{truth: member.hold.truth, found: heldByPod{pod.Name, member.hold.why}, turnsAt: f.turnsAt}
		}
	}
	return strongest, results
}
