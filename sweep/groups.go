package sweep

import (
	"encoding/binary"
	"hash/maphash"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// maxFailures is how many pods of a group may fail, with no success, before its other pods move back.
const maxFailures = 3

// A group is a namespace, a node, a controller or a label. It is a hash, because
// a record is kept of every match. A collision can only delay a removal.
type group uint32

// traits are what the removal needs to know of a pod.
type traits struct {
	// groups has four bytes for each. A slice would make Pod incomparable.
	groups string
	// liveController is 0 for a pod that has finished or has no controller.
	liveController group
	hasFinalizers  bool
}

var groupSeed = maphash.MakeSeed()

func groupOf(kind, key, value string) group {
	return max(group(maphash.Comparable(groupSeed, [3]string{kind, key, value})), 1)
}

// traitsOfJob has no live controller, so a Job does not count towards MaxPerOwner.
func traitsOfJob(job *batchv1.Job) traits {
	return traitsOf(&corev1.Pod{ObjectMeta: job.ObjectMeta, Status: corev1.PodStatus{Phase: corev1.PodSucceeded}})
}

func traitsOf(pod *corev1.Pod) traits {
	t := traits{hasFinalizers: len(pod.Finalizers) > 0}
	groups := make([]byte, 0, 64)
	join := func(g group) { groups = binary.LittleEndian.AppendUint32(groups, uint32(g)) }
	join(groupOf("namespace", pod.Namespace, ""))
	if pod.Spec.NodeName != "" {
		join(groupOf("node", pod.Spec.NodeName, ""))
	}
	if ref := metav1.GetControllerOfNoCopy(pod); ref != nil {
		controller := groupOf(ref.Kind, pod.Namespace, ref.Name+string(ref.UID))
		join(controller)
		if phase := pod.Status.Phase; phase != corev1.PodSucceeded && phase != corev1.PodFailed {
			t.liveController = controller
		}
	}
	for key, value := range pod.Labels {
		join(groupOf("label", key, value))
	}
	t.groups = string(groups)
	return t
}

func (t traits) eachGroup(yield func(group) bool) {
	for i := 0; i < len(t.groups); i += 4 {
		if !yield(group(binary.LittleEndian.Uint32([]byte(t.groups[i : i+4])))) {
			return
		}
	}
}

// groupFailures counts the failures in each group, until its first success.
type groupFailures map[group]int8

const hadSuccess = -1

func (f groupFailures) addFailure(pod *Pod) {
	for g := range pod.traits.eachGroup {
		if f[g] != hadSuccess {
			f[g] = min(f[g]+1, maxFailures)
		}
	}
}

// addSuccess reports whether one of the pod's groups was failing until now.
func (f groupFailures) addSuccess(pod *Pod) (recovered bool) {
	recovered = f.failing(pod)
	for g := range pod.traits.eachGroup {
		f[g] = hadSuccess
	}
	return recovered
}

func (f groupFailures) failing(pod *Pod) bool {
	for g := range pod.traits.eachGroup {
		if f[g] == maxFailures {
			return true
		}
	}
	return false
}
