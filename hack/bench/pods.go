package main

import (
	"fmt"
	"iter"
	"maps"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
