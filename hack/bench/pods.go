package main

import (
	"fmt"
	"iter"
	"maps"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/testkit/testpod"
)

const owners = 1000

// pods yields the pods with the numbers that pass the filter.
func pods(namespace string, count int, shape func(string, time.Duration) testpod.Pod, filter func(int) bool) iter.Seq[testpod.Pod] {
	return func(yield func(testpod.Pod) bool) {
		for i := range count {
			if filter(i) && !yield(realistic(shape(fmt.Sprintf("automation-job-%07d-x7k2p", i), 2*time.Hour+time.Duration(i)*time.Second), i).In(namespace)) {
				return
			}
		}
	}
}

// withOwnOwners gives each pod a Job that no other pod has.
func withOwnOwners(all iter.Seq[testpod.Pod]) iter.Seq[testpod.Pod] {
	return func(yield func(testpod.Pod) bool) {
		for pod := range all {
			pod.OwnerReferences = nil
			if !yield(pod.OwnedBy("batch/v1", "Job", strings.TrimSuffix(pod.Name, "-x7k2p"))) {
				return
			}
		}
	}
}

// withOwnLabels gives each pod label values that no other pod has. It takes the
// owner and AWX's labels away, so that a survey must group by what is left.
func withOwnLabels(all iter.Seq[testpod.Pod]) iter.Seq[testpod.Pod] {
	return func(yield func(testpod.Pod) bool) {
		for pod := range all {
			pod.OwnerReferences = nil
			maps.DeleteFunc(pod.Labels, func(key, _ string) bool { return strings.HasPrefix(key, "ansible-awx") })
			if !yield(pod.Label("run="+pod.Name, "uid="+string(pod.UID), "revision="+string(pod.UID)[:8])) {
				return
			}
		}
	}
}

// replicas creates a ReplicaSet for every ten pods, and returns the pods.
func (b *bench) replicas(namespace string, count int) (iter.Seq[testpod.Pod], error) {
	const each = 10
	nameOf := func(set int) string { return fmt.Sprintf("service-%06d-5d8f7c9b6", set) }
	uids := make([]types.UID, (count+each-1)/each)
	var creates errgroup.Group
	creates.SetLimit(16)
	for set := range uids {
		creates.Go(func() error {
			labels := map[string]string{"app": nameOf(set)}
			created, err := b.cluster.Client.AppsV1().ReplicaSets(namespace).Create(b.ctx, &appsv1.ReplicaSet{
				ObjectMeta: metav1.ObjectMeta{Name: nameOf(set)},
				Spec: appsv1.ReplicaSetSpec{Selector: &metav1.LabelSelector{MatchLabels: labels}, Template: corev1.PodTemplateSpec{
					ObjectMeta: metav1.ObjectMeta{Labels: labels},
					Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "service"}}},
				}},
			}, metav1.CreateOptions{})
			if err == nil {
				uids[set] = created.UID
			}
			return err
		})
	}
	if err := creates.Wait(); err != nil {
		return nil, err
	}
	return func(yield func(testpod.Pod) bool) {
		for i := range count {
			owner := nameOf(i / each)
			pod := realistic(testpod.Running(fmt.Sprintf("%s-x7k2%d", owner, i%each), 30*testpod.Day), i).In(namespace)
			pod.OwnerReferences, pod.Labels = nil, map[string]string{"app": owner}
			if !yield(pod.Restarting(corev1.RestartPolicyAlways).OwnedByUID("apps/v1", "ReplicaSet", owner, uids[i/each])) {
				return
			}
		}
	}, nil
}

func every(int) bool { return true }

// realistic fills a pod out to about 6 KB.
func realistic(pod testpod.Pod, i int) testpod.Pod {
	pod.AWX().Label(fmt.Sprint("team=team-", i%100), fmt.Sprint("dag_id=dag-", i%owners), "app.kubernetes.io/managed-by=scheduler").
		Annotate("example.com/trace", strings.Repeat(fmt.Sprintf("%08x", i), 40)).
		OwnedBy("batch/v1", "Job", fmt.Sprint("job-", i%owners))
	container := &pod.Spec.Containers[0]
	container.Args = []string{"ansible-runner", "worker", "--private-data-dir=/runner"}
	container.Resources.Requests = corev1.ResourceList{"cpu": resource.MustParse("250m"), "memory": resource.MustParse("100Mi")}
	var fields []string
	for n := range 30 {
		name := fmt.Sprintf("WORKER_SETTING_%02d", n)
		container.Env = append(container.Env, corev1.EnvVar{Name: name, Value: fmt.Sprintf("a value of an ordinary length for pod %07d", i)})
		fields = append(fields, fmt.Sprintf(`"k:{\"name\":\"%s\"}":{".":{},"f:name":{},"f:value":{}}`, name))
	}
	for _, name := range []string{"config", "credentials", "scratch", "token"} {
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name}}})
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: "/var/run/" + name})
	}
	entry := metav1.ManagedFieldsEntry{Manager: "scheduler", Operation: "Update", APIVersion: "v1", FieldsType: "FieldsV1", Time: &pod.CreationTimestamp}
	entry.FieldsV1 = metav1.NewFieldsV1(`{"f:spec":{"f:containers":{"k:{\"name\":\"main\"}":{"f:env":{` + strings.Join(fields, ",") + `}}}}}`)
	pod.ManagedFields = []metav1.ManagedFieldsEntry{entry, testpod.Rejected("", "", 2*time.Hour+time.Duration(i)*time.Second).ManagedFields[0]}
	return pod
}
