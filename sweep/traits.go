package sweep

import (
	"github.com/cespare/xxhash/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"podsweep/rules"
)

// traits are what a pod shares with others, as hashes, because a record is kept
// of every match. A collision can only delay a removal.
type traits struct {
	// labels is a Bloom filter of the labels and the controller. Budgets and
	// webhooks select pods by their labels.
	labels bloomFilter
	// liveController is 0 for a pod that has finished or has no controller.
	liveController uint64
	node           uint32
	hasFinalizers  bool
}

type bloomFilter [2]uint64

func (f *bloomFilter) add(hash uint64) {
	for range 3 {
		f[hash>>6&1] |= 1 << (hash & 63)
		hash >>= 7
	}
}

func hashOf(parts ...string) uint64 {
	digest := xxhash.New()
	for _, part := range parts {
		_, _ = digest.WriteString(part)
		_, _ = digest.WriteString("\x00")
	}
	return digest.Sum64()
}

func traitsOf(pod *corev1.Pod) traits {
	t := traits{node: uint32(hashOf(pod.Spec.NodeName)) | 1, hasFinalizers: len(pod.Finalizers) > 0}
	for key, value := range pod.Labels {
		t.labels.add(hashOf(key, value))
	}
	if ref := metav1.GetControllerOfNoCopy(pod); ref != nil {
		controller := hashOf(pod.Namespace, ref.Kind, ref.Name, string(ref.UID))
		t.labels.add(controller)
		if phase := pod.Status.Phase; phase != corev1.PodSucceeded && phase != corev1.PodFailed {
			t.liveController = controller | 1
		}
	}
	return t
}

// A pattern is what some pods have in common. A zero field matches any pod.
type pattern struct {
	namespace string
	labels    bloomFilter
	node      uint32
	decision  rules.Decision
}

func patternOf(pod *Pod) pattern {
	return pattern{pod.Namespace, pod.traits.labels, pod.traits.node, pod.decision}
}

func (p pattern) common(other pattern) pattern {
	return pattern{
		ifEqual(p.namespace, other.namespace), bloomFilter{p.labels[0] & other.labels[0], p.labels[1] & other.labels[1]},
		ifEqual(p.node, other.node), ifEqual(p.decision, other.decision),
	}
}

func ifEqual[T comparable](a, b T) (same T) {
	if a == b {
		return a
	}
	return same
}

func (p pattern) matches(pod *Pod) bool { return p.common(patternOf(pod)) == p }
