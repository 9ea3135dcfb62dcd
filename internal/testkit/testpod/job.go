package testpod

import (
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
)

// A Job is shaped like a Pod: its methods change it, and return it.
type Job struct{ *batchv1.Job }

// RunningJob was created so long ago, and has no condition.
func RunningJob(name string, ago time.Duration) Job {
	uid := uuid.NewUUID()
	selected := map[string]string{batchv1.ControllerUidLabel: string(uid)}
	return Job{&batchv1.Job{
		TypeMeta:   metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: metav1.NamespaceDefault, UID: uid, CreationTimestamp: Ago(ago)},
		Spec: batchv1.JobSpec{
			ManualSelector: new(true), Selector: &metav1.LabelSelector{MatchLabels: selected},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: selected},
				Spec:       corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "main", Image: "worker"}}},
			},
		},
		Status: batchv1.JobStatus{StartTime: new(Ago(ago))},
	}}
}

// CompleteJob ran for an hour, and succeeded so long ago.
func CompleteJob(name string, ago time.Duration) Job {
	j := RunningJob(name, ago+time.Hour).Condition(batchv1.JobSuccessCriteriaMet, "CompletionsReached", ago).Condition(batchv1.JobComplete, "CompletionsReached", ago)
	j.Status.Succeeded, j.Status.CompletionTime = 1, new(Ago(ago))
	return j
}

// FailedJob ran for an hour, and failed so long ago.
func FailedJob(name string, ago time.Duration) Job {
	j := RunningJob(name, ago+time.Hour).Condition(batchv1.JobFailureTarget, "BackoffLimitExceeded", ago).Condition(batchv1.JobFailed, "BackoffLimitExceeded", ago)
	j.Status.Failed = 1
	return j
}

// With applies any change.
func (j Job) With(change func(*batchv1.Job)) Job {
	change(j.Job)
	return j
}

// In sets the namespace.
func (j Job) In(namespace string) Job {
	j.Namespace = namespace
	return j
}

// Condition adds one that is True.
func (j Job) Condition(kind batchv1.JobConditionType, reason string, ago time.Duration) Job {
	j.Status.Conditions = append(j.Status.Conditions, batchv1.JobCondition{Type: kind, Status: corev1.ConditionTrue, Reason: reason, LastTransitionTime: Ago(ago)})
	return j
}

// Label adds labels that are written as key=value.
func (j Job) Label(pairs ...string) Job {
	setLabels(&j.ObjectMeta, pairs)
	return j
}

// Annotate adds an annotation.
func (j Job) Annotate(key, value string) Job {
	metav1.SetMetaDataAnnotation(&j.ObjectMeta, key, value)
	return j
}

// OwnedBy adds an owner that is not its controller.
func (j Job) OwnedBy(apiVersion, kind, name string, uid types.UID) Job {
	j.OwnerReferences = append(j.OwnerReferences, metav1.OwnerReference{APIVersion: apiVersion, Kind: kind, Name: name, UID: uid})
	return j
}

// Of makes the pod one of a Job's, in its namespace.
func (p Pod) Of(job Job) Pod {
	return p.In(job.Namespace).OwnedByUID("batch/v1", "Job", job.Name, job.UID)
}
