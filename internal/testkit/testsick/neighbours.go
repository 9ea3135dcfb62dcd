package testsick

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admission/v1"

	"podsweep/internal/testkit/testcluster"
	"podsweep/internal/testkit/testpod"
)

// Rules remove the healthy pods and those of every neighbour.
const Rules = `rules:
- {name: finished, olderThan: 1h, owner: missing}
- {name: live, phase: Running, olderThan: 1h}`

// A Site is a namespace of healthy pods, and whatever is sick near it. The sick
// pods are older, so they come first in a run.
type Site struct {
	*Kit
	// Namespaces starts with that of the healthy pods.
	Namespaces []string
	// Healthy is ordered from the oldest on.
	Healthy, Sick []testpod.Pod
	// OwnerGroup is the API group of the owners whose reads hang, if there are any.
	OwnerGroup string

	node string
}

// A Neighbour adds so many sick pods to a site.
type Neighbour func(s *Site, count int) error

// Site makes the namespace and seeds the healthy pods. They have ten owners,
// which are gone, and a kubelet that has their logs.
func (k *Kit) Site(namespace string, healthy int) (*Site, error) {
	node, err := k.Kubelet(ServeLog)
	if err != nil {
		return nil, err
	}
	s := &Site{Kit: k, Namespaces: []string{namespace}, node: node}
	for i := range healthy {
		s.Healthy = append(s.Healthy, testpod.Succeeded(fmt.Sprintf("healthy-%04d", i), 2*testpod.Day-time.Duration(i)*time.Second).
			In(namespace).OnNode(node).OwnedBy("batch/v1", "Job", fmt.Sprint("job-", i%10)))
	}
	return s, errors.Join(k.cluster.CreateNamespace(k.ctx, namespace, nil), k.cluster.Seed(k.ctx, slices.Values(s.Healthy)))
}

// newNamespace returns a name that sorts early, so that a scan meets it first.
func (s *Site) newNamespace() (string, error) {
	name := uniqueName("ailing")
	s.Namespaces = append(s.Namespaces, name)
	return name, s.cluster.CreateNamespace(s.ctx, name, nil)
}

// oldPods are on the healthy pods' node.
func (s *Site) oldPods(namespace string, count int, shape func(string, time.Duration) testpod.Pod) []testpod.Pod {
	pods, prefix := make([]testpod.Pod, count), uniqueName("sick")
	for i := range pods {
		pods[i] = shape(fmt.Sprintf("%s-%04d", prefix, i), 9*testpod.Day-time.Duration(i)*time.Second).In(namespace).OnNode(s.node)
	}
	return pods
}

func (s *Site) seed(pods []testpod.Pod) error {
	s.Sick = append(s.Sick, pods...)
	return s.cluster.Seed(s.ctx, slices.Values(pods))
}

// OnHungKubelet puts pods among the healthy ones, on a node whose logs never come.
func OnHungKubelet(s *Site, count int) error {
	node, err := s.Kubelet(func(w http.ResponseWriter, r testcluster.LogRequest) { neverAnswer(w, r.Request) })
	pods := s.oldPods(s.Namespaces[0], count, testpod.Succeeded)
	for _, pod := range pods {
		pod.OnNode(node)
	}
	return errors.Join(err, s.seed(pods))
}

// BehindWebhook puts pods behind a webhook. If that selects by labels, they are
// among the healthy pods, and otherwise in a namespace of their own.
func BehindWebhook(hook Webhook) Neighbour {
	return func(s *Site, count int) (err error) {
		hook := hook
		if hook.Namespace = s.Namespaces[0]; hook.Labels == nil {
			hook.Namespace, err = s.newNamespace()
		}
		pods := s.oldPods(hook.Namespace, count, testpod.Succeeded)
		for _, pod := range pods {
			pod.Labels = hook.Labels
		}
		return errors.Join(err, s.Webhook(hook), s.seed(pods))
	}
}

// UnderBudget puts running pods under a budget that refuses, in a namespace of their own.
func UnderBudget(s *Site, count int) error {
	namespace, err := s.newNamespace()
	return errors.Join(err, s.Budget(namespace, nil), s.seed(s.oldPods(namespace, count, testpod.Running)))
}

// UnderBudgetAmongHealthy is UnderBudget in the healthy pods' namespace, with a
// controller for every two pods.
func UnderBudgetAmongHealthy(s *Site, count int) error {
	pods := s.oldPods(s.Namespaces[0], count, testpod.Running)
	for i, pod := range pods {
		pod.Label("tier=web", fmt.Sprint("pod-template-hash=", i/2)).OwnedBy("apps/v1", "ReplicaSet", fmt.Sprint("web-", i/2))
	}
	return errors.Join(s.Budget(s.Namespaces[0], map[string]string{"tier": "web"}), s.seed(pods))
}

// RefusingEviction puts running pods among the healthy ones. A webhook refuses
// their eviction with a 429 that names no budget, as KubeVirt's does.
func RefusingEviction(s *Site, count int) error {
	pods := s.oldPods(s.Namespaces[0], count, testpod.Running)
	for _, pod := range pods {
		pod.Label("kubevirt.io=virt-launcher")
	}
	answer := func(_ context.Context, request *admissionv1.AdmissionRequest) int32 {
		if strings.HasPrefix(request.Name, "sick-") {
			return http.StatusTooManyRequests
		}
		return Allow
	}
	return errors.Join(s.Webhook(Webhook{Namespace: s.Namespaces[0], Evictions: true, Answer: answer}), s.seed(pods))
}

// WithHungOwners puts each pod in a namespace of its own, with an owner whose reads hang.
func WithHungOwners(s *Site, count int) error {
	kind, err := s.HungKind()
	if err != nil {
		return err
	}
	s.OwnerGroup = kind.Group
	pods := s.oldPods("", count, testpod.Succeeded)
	for _, pod := range pods {
		namespace, err := s.newNamespace()
		if err = errors.Join(err, kind.Own("{}", pod.In(namespace))); err != nil {
			return err
		}
	}
	return s.seed(pods)
}

// Scope returns the value for --namespace. The healthy pods come last in it.
func (s *Site) Scope() string {
	return strings.Join(append(slices.Clone(s.Namespaces[1:]), s.Namespaces[0]), ",")
}
