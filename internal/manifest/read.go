// Package manifest reads the output of kustomize or Helm, and works out what
// each podsweep CronJob in it would be started with.
package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"podsweep/internal/rbac"
	"podsweep/internal/text"
)

// maxBytes has room for the manifests of a whole cluster, with their CRDs.
const maxBytes = 64 << 20

// Manifests are the objects that bear on a sweep. Of two with one name the later
// counts, as with kubectl apply.
type Manifests struct {
	namespace  string
	cronJobs   map[types.NamespacedName]*batchv1.CronJob
	configMaps map[types.NamespacedName]*corev1.ConfigMap
	accounts   map[types.NamespacedName]*corev1.ServiceAccount
	roles      map[string]rbac.Object
}

// Read puts the objects that name no namespace into the given one.
func Read(input io.Reader, namespace string) (*Manifests, error) {
	limited := &io.LimitedReader{R: input, N: maxBytes + 1}
	decoded, err := text.UTF8(limited)
	if err != nil {
		return nil, err
	}
	m := &Manifests{
		namespace: namespace, cronJobs: map[types.NamespacedName]*batchv1.CronJob{}, configMaps: map[types.NamespacedName]*corev1.ConfigMap{},
		accounts: map[types.NamespacedName]*corev1.ServiceAccount{}, roles: map[string]rbac.Object{},
	}
	// This is kubectl's decoder.
	documents := utilyaml.NewYAMLOrJSONDecoder(decoded, 4096)
	for number := 1; ; number++ {
		var document json.RawMessage
		err := documents.Decode(&document)
		switch {
		case limited.N == 0:
			return nil, fmt.Errorf("it has over %d MiB; build only the directory or the chart that has podsweep", maxBytes>>20)
		case errors.Is(err, io.EOF):
			return m, nil
		case err == nil && len(document) > 0:
			err = m.add(document)
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w; mend it, and give the output of kustomize build or helm template", number, err)
		}
	}
}

func (m *Manifests) add(object []byte) error {
	var head struct {
		metav1.TypeMeta
		Metadata struct {
			Name      string `json:"name"`
			Namespace string `json:"namespace"`
		} `json:"metadata"`
		Items json.RawMessage `json:"items"`
	}
	if err := utiljson.Unmarshal(object, &head); err != nil {
		return errors.New("it is not a Kubernetes object")
	}
	key := types.NamespacedName{Namespace: cmp.Or(head.Metadata.Namespace, m.namespace), Name: head.Metadata.Name}
	var err error
	switch group := head.GroupVersionKind().Group; {
	case head.Kind == "List" && head.Items != nil:
		var items []json.RawMessage
		err = utiljson.Unmarshal(head.Items, &items)
		for _, item := range items {
			err = cmp.Or(err, m.add(item))
		}
		return err
	case head.Kind == "CronJob" && group == batchv1.GroupName:
		m.cronJobs[key] = &batchv1.CronJob{}
		err = utiljson.Unmarshal(object, m.cronJobs[key])
	case head.Kind == "ConfigMap" && group == corev1.GroupName:
		m.configMaps[key] = &corev1.ConfigMap{}
		err = utiljson.Unmarshal(object, m.configMaps[key])
	case head.Kind == "ServiceAccount" && group == corev1.GroupName:
		m.accounts[key] = &corev1.ServiceAccount{}
		err = utiljson.Unmarshal(object, m.accounts[key])
	case group == rbacv1.GroupName:
		if strings.HasPrefix(head.Kind, "Cluster") {
			key.Namespace = ""
		}
		var role rbac.Object
		err = utiljson.Unmarshal(object, &role)
		role.Metadata.Namespace = key.Namespace
		m.roles[head.Kind+"/"+key.String()] = role
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", head.Kind, key.Name, err)
	}
	return nil
}

// Sweepers returns each container that runs podsweep in a CronJob, by the CronJob's name.
func (m *Manifests) Sweepers() (sweepers []Sweeper) {
	for _, name := range slices.SortedFunc(maps.Keys(m.cronJobs), func(a, b types.NamespacedName) int { return cmp.Compare(a.String(), b.String()) }) {
		job := &m.cronJobs[name].Spec.JobTemplate.Spec
		for _, container := range slices.Concat(job.Template.Spec.InitContainers, job.Template.Spec.Containers) {
			if runsPodsweep(container) {
				sweepers = append(sweepers, Sweeper{CronJob: name, NamespaceAssumed: m.cronJobs[name].Namespace == "", manifests: m, job: job, container: container})
			}
		}
	}
	return sweepers
}
