package podstate

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// OfJob presents a Job as a pod with its metadata, so that the same conditions
// can test both. It has finished only with the condition Complete or Failed: the
// counters, SuccessCriteriaMet and FailureTarget come while pods still run.
func OfJob(job *batchv1.Job) Pod {
	status, since := corev1.PodStatus{Phase: corev1.PodRunning}, job.CreationTimestamp.Time
	for _, c := range job.Status.Conditions {
		if c.Status != corev1.ConditionTrue || status.Phase == corev1.PodFailed {
			continue
		}
		if c.Type == batchv1.JobComplete {
			status.Phase, status.Reason, since = corev1.PodSucceeded, c.Reason, c.LastTransitionTime.Time
		}
		if c.Type == batchv1.JobFailed {
			status.Phase, status.Reason, since = corev1.PodFailed, c.Reason, c.LastTransitionTime.Time
		}
	}
	return Pod{&corev1.Pod{ObjectMeta: job.ObjectMeta, Status: status}, PhaseOf(status.Phase), Usable(since)}
}
