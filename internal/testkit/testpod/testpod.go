// Package testpod builds pods as a kubelet leaves them, for the tests, the
// demo and the benchmark.
package testpod

import (
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
)

// Day goes with time.Hour.
const Day = 24 * time.Hour

// Now is the moment that every age here counts back from.
var Now = time.Now().Truncate(time.Second)

// Ago returns the time d before Now.
func Ago(d time.Duration) metav1.Time { return metav1.NewTime(Now.Add(-d)) }

// A Pod is a pod under construction. Its methods change it and return it.
type Pod struct{ *corev1.Pod }

func base(name string, phase corev1.PodPhase, created time.Duration) Pod {
	return Pod{&corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name, UID: uuid.NewUUID(), CreationTimestamp: Ago(created)},
		Spec:       corev1.PodSpec{NodeName: "node-1", RestartPolicy: corev1.RestartPolicyNever},
		Status:     corev1.PodStatus{Phase: phase, StartTime: new(Ago(created))},
	}}.Condition(corev1.PodScheduled, corev1.ConditionTrue, "", created)
}

// Succeeded returns a pod that ran for 40 hours, and ended so long ago.
func Succeeded(name string, ago time.Duration) Pod {
	return base(name, corev1.PodSucceeded, ago+40*time.Hour).Container("main", Exited(0, ago)).
		Condition(corev1.PodReady, corev1.ConditionFalse, "PodCompleted", ago)
}

// Failed is Succeeded, with exit code 1.
func Failed(name string, ago time.Duration) Pod {
	return base(name, corev1.PodFailed, ago+40*time.Hour).Container("main", Exited(1, ago)).
		Condition(corev1.PodReady, corev1.ConditionFalse, "PodFailed", ago)
}

// Rejected returns a Failed pod with a reason, but no conditions or container
// statuses, whose end shows only in its managed fields.
func Rejected(name, reason string, ago time.Duration) Pod {
	p := Failed(name, ago)
	p.Status = corev1.PodStatus{Phase: corev1.PodFailed, Reason: reason}
	p.ManagedFields = []metav1.ManagedFieldsEntry{{
		Manager: "kubelet", Operation: metav1.ManagedFieldsOperationUpdate, Subresource: "status", Time: new(Ago(ago)),
		APIVersion: "v1", FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(`{"f:status":{"f:phase":{}}}`),
	}}
	return p
}

// Running returns a Ready pod that started so long ago.
func Running(name string, ago time.Duration) Pod {
	return base(name, corev1.PodRunning, ago).Container("main", Up(ago)).Condition(corev1.PodReady, corev1.ConditionTrue, "", ago)
}

// Pending returns a pod that has been on a node so long, waiting for a reason.
func Pending(name, reason string, ago time.Duration) Pod {
	return base(name, corev1.PodPending, ago).Container("main", Waiting(reason)).NotReady(ago)
}

// Unscheduled returns a pod that no node has had room for.
func Unscheduled(name string, ago time.Duration) Pod {
	p := Pending(name, "", ago).OnNode("")
	p.Status = corev1.PodStatus{Phase: corev1.PodPending}
	return p.Condition(corev1.PodScheduled, corev1.ConditionFalse, "Unschedulable", ago)
}

// Exited is the state of a container that ended so long ago.
func Exited(code int32, ago time.Duration) corev1.ContainerState {
	reason := "Error"
	if code == 0 {
		reason = "Completed"
	}
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
		ExitCode: code, Reason: reason, StartedAt: Ago(ago + time.Minute), FinishedAt: Ago(ago),
	}}
}

// Up is the state of a container that has been running so long.
func Up(ago time.Duration) corev1.ContainerState {
	return corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: Ago(ago)}}
}

// Waiting is the state of a container that has not started.
func Waiting(reason string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}}
}

// With makes any other change.
func (p Pod) With(change func(*corev1.Pod)) Pod {
	change(p.Pod)
	return p
}

// In moves the pod to a namespace.
func (p Pod) In(namespace string) Pod {
	p.Namespace = namespace
	return p
}

// OnNode moves the pod to a node.
func (p Pod) OnNode(name string) Pod {
	p.Spec.NodeName = name
	return p
}

// InPhase overwrites the phase alone.
func (p Pod) InPhase(phase corev1.PodPhase) Pod {
	p.Status.Phase = phase
	return p
}

// Restarting sets the restart policy.
func (p Pod) Restarting(policy corev1.RestartPolicy) Pod {
	p.Spec.RestartPolicy = policy
	return p
}

// Label adds labels written as key=value.
func (p Pod) Label(pairs ...string) Pod {
	setLabels(&p.ObjectMeta, pairs)
	return p
}

func setLabels(object *metav1.ObjectMeta, pairs []string) {
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		metav1.SetMetaDataLabel(object, key, value)
	}
}

// Annotate adds an annotation.
func (p Pod) Annotate(key, value string) Pod {
	metav1.SetMetaDataAnnotation(&p.ObjectMeta, key, value)
	return p
}

// OwnedBy adds an owner whose UID follows from its name.
func (p Pod) OwnedBy(apiVersion, kind, name string) Pod {
	return p.OwnedByUID(apiVersion, kind, name, types.UID("uid-of-"+name))
}

// OwnedByUID adds an owner. The first is the controller.
func (p Pod) OwnedByUID(apiVersion, kind, name string, uid types.UID) Pod {
	p.OwnerReferences = append(p.OwnerReferences, metav1.OwnerReference{
		APIVersion: apiVersion, Kind: kind, Name: name, UID: uid, Controller: new(len(p.OwnerReferences) == 0),
	})
	return p
}

// Finalizer adds finalizers.
func (p Pod) Finalizer(names ...string) Pod {
	p.Finalizers = append(p.Finalizers, names...)
	return p
}

// Terminating marks the pod for deletion, with a grace period that ended so long ago.
func (p Pod) Terminating(ago time.Duration) Pod {
	p.DeletionTimestamp, p.DeletionGracePeriodSeconds = new(Ago(ago)), new(int64(30))
	return p
}

// Condition sets a condition.
func (p Pod) Condition(kind corev1.PodConditionType, status corev1.ConditionStatus, reason string, ago time.Duration) Pod {
	condition := corev1.PodCondition{Type: kind, Status: status, Reason: reason, LastTransitionTime: Ago(ago)}
	for i := range p.Status.Conditions {
		if p.Status.Conditions[i].Type == kind {
			p.Status.Conditions[i] = condition
			return p
		}
	}
	p.Status.Conditions = append(p.Status.Conditions, condition)
	return p
}

// NotReady turns Ready false.
func (p Pod) NotReady(ago time.Duration) Pod {
	return p.Condition(corev1.PodReady, corev1.ConditionFalse, "ContainersNotReady", ago)
}

// Container adds a regular container, or sets its state.
func (p Pod) Container(name string, state corev1.ContainerState) Pod {
	for i := range p.Status.ContainerStatuses {
		if p.Status.ContainerStatuses[i].Name == name {
			p.Status.ContainerStatuses[i].State = state
			return p
		}
	}
	p.Spec.Containers = append(p.Spec.Containers, corev1.Container{Name: name, Image: "worker"})
	p.Status.ContainerStatuses = append(p.Status.ContainerStatuses, corev1.ContainerStatus{Name: name, Image: "worker", State: state})
	return p
}

// Init adds an init container.
func (p Pod) Init(name string, state corev1.ContainerState) Pod {
	p.Spec.InitContainers = append(p.Spec.InitContainers, corev1.Container{Name: name, Image: "worker"})
	p.Status.InitContainerStatuses = append(p.Status.InitContainerStatuses, corev1.ContainerStatus{Name: name, Image: "worker", State: state})
	return p
}

// NativeSidecar adds an init container that is always restarted.
func (p Pod) NativeSidecar(name string, state corev1.ContainerState) Pod {
	p.Init(name, state).Spec.InitContainers[len(p.Spec.InitContainers)-1].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	return p
}

// Restarts sets how often the first container has restarted.
func (p Pod) Restarts(n int32) Pod {
	p.Status.ContainerStatuses[0].RestartCount = n
	return p
}

// AWX adds the labels of an AWX job's pod.
func (p Pod) AWX() Pod {
	return p.Label("ansible-awx=9a1c2f3e-0b7d-4c55-8d21-6f0e4b7a9c10", "ansible-awx-job-id=4711")
}

// Argo makes it a step of an Argo workflow.
func (p Pod) Argo(completed string) Pod {
	return p.Label("workflows.argoproj.io/workflow=etl", "workflows.argoproj.io/completed="+completed).
		OwnedBy("argoproj.io/v1alpha1", "Workflow", "etl")
}
