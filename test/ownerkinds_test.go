package test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"podsweep/internal/testkit/testowner"
	"podsweep/internal/testkit/testpod"
)

// A sampleOwner is one case of a built-in owner entry, on the API server.
type sampleOwner struct {
	testowner.Case
	kind testowner.Kind
	uid  types.UID
	gone bool
}

// owns makes the pod the owner's, and puts the owner into its name.
func (o sampleOwner) owns(pod testpod.Pod) testpod.Pod {
	pod.Name += "." + o.Name + "." + strings.TrimSuffix(o.kind.File, ".yaml")
	pod.OwnedByUID(o.kind.APIVersion, cmp.Or(o.kind.KindInPods, o.kind.Kind), o.Name, o.uid)
	if o.kind.NotController {
		pod.OwnerReferences[0].Controller = nil
	}
	return pod
}

// isCustom relies on the dot that the group of a custom resource must have.
func isCustom(kind testowner.Kind) bool {
	return strings.Contains(kind.GroupVersionResource().Group, ".")
}

// defineKinds installs a minimal CRD for each custom kind. It has no status
// subresource, so one request creates an owner with its status. A group that
// ends in k8s.io needs the annotation.
func (w *world) defineKinds(kinds []testowner.Kind) {
	crds := must(dynamic.NewForConfig(w.cluster.Config)).
		Resource(schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"})
	for _, kind := range kinds {
		if !isCustom(kind) {
			continue
		}
		resource, crd := kind.GroupVersionResource(), &unstructured.Unstructured{}
		w.check(yaml.Unmarshal(fmt.Appendf(nil, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: %[1]s.%[2]s, annotations: {api-approved.kubernetes.io: unapproved}},
  spec: {group: %[2]s, scope: Namespaced, names: {kind: %[3]s, plural: %[1]s},
    versions: [{name: %[4]s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`,
			resource.Resource, resource.Group, kind.Kind, resource.Version), crd))
		if _, err := crds.Create(w.Context(), crd, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
			w.check(err)
		}
	}
	for _, kind := range kinds {
		w.eventually("the kind of "+kind.File, func() bool {
			list, err := w.cluster.Client.Discovery().ServerResourcesForGroupVersion(kind.APIVersion)
			return err == nil && slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == kind.Resource })
		})
	}
}

// createOwners creates every case, and adds for each kind an owner that is gone.
func (w *world) createOwners(kinds []testowner.Kind) []sampleOwner {
	client := must(dynamic.NewForConfig(w.cluster.Config))
	// The API server delays a write by 2s while the CRD is new, so the kinds wait together.
	var group errgroup.Group
	owners := make([][]sampleOwner, len(kinds))
	for i, kind := range kinds {
		owners[i] = []sampleOwner{{Case: testowner.Case{Name: "gone"}, kind: kind, uid: "uid-of-gone", gone: true}}
		resource := client.Resource(kind.GroupVersionResource()).Namespace(w.namespace)
		group.Go(func() error {
			for _, c := range kind.Cases {
				object := &unstructured.Unstructured{}
				if err := json.Unmarshal(must(kind.Object(c)), object); err != nil {
					return err
				}
				created, err := resource.Create(w.Context(), object, metav1.CreateOptions{})
				if err == nil && !isCustom(kind) && c.Status != nil {
					_, err = resource.Patch(w.Context(), c.Name, types.MergePatchType, fmt.Appendf(nil, `{"status":%s}`, c.Status), metav1.PatchOptions{}, "status")
				}
				if err != nil {
					return fmt.Errorf("%s of %s: %w", c.Name, kind.File, err)
				}
				owners[i] = append(owners[i], sampleOwner{Case: c, kind: kind, uid: created.GetUID()})
			}
			return nil
		})
	}
	w.check(group.Wait())
	return slices.Concat(owners...)
}
