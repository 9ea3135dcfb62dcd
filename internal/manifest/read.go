// Package manifest reads the output of kustomize or Helm, and checks the settings,
// the rules and the permissions of each podsweep CronJob in it.
package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"podsweep/internal/dump"
	"podsweep/internal/rbac"
	"podsweep/internal/text"
)

// One budget bounds what is kept of the input, and what the CronJobs make of it by
// references and mounts. It has room for the manifests of a whole cluster.
const (
	maxBytes        = 64 << 20
	bytesPerValue   = 64
	bytesPerSweeper = 16 << 10
)

var errTooLarge = errors.New("with $(VARIABLES) and volumes expanded, the manifests pass the limit of 64 MiB; check the variables, or build only the part that has podsweep")

// Manifests are the objects that bear on a sweep. Of two with one name the later
// counts, as with kubectl apply.
type Manifests struct {
	name, namespace string
	// spent is how much of maxBytes is used.
	spent      int
	cronJobs   map[types.NamespacedName]*batchv1.CronJob
	configMaps map[types.NamespacedName]*corev1.ConfigMap
	accounts   map[types.NamespacedName]*corev1.ServiceAccount
	roles      map[string]rbac.Object
}

// Read puts the objects that name no namespace into the given one, or else into default.
// The name is for messages.
func Read(name string, input io.Reader, namespace string) (*Manifests, error) {
	m := &Manifests{
		name: name, namespace: namespace, cronJobs: map[types.NamespacedName]*batchv1.CronJob{}, configMaps: map[types.NamespacedName]*corev1.ConfigMap{},
		accounts: map[types.NamespacedName]*corev1.ServiceAccount{}, roles: map[string]rbac.Object{},
	}
	return m, dump.ReadManifests(name, input, m.add)
}

func (m *Manifests) spend(bytes int) error {
	if m.spent += bytes; m.spent > maxBytes {
		return errTooLarge
	}
	return nil
}

func (m *Manifests) add(o dump.Object) (err error) {
	key := types.NamespacedName{Namespace: cmp.Or(o.Namespace, m.namespace, corev1.NamespaceDefault), Name: o.Name}
	switch group := schema.FromAPIVersionAndKind(o.APIVersion, o.Kind).Group; {
	case o.Kind == "CronJob" && group == batchv1.GroupName:
		m.cronJobs[key], err = decode[batchv1.CronJob](o)
	case o.Kind == "ConfigMap" && group == corev1.GroupName:
		m.configMaps[key], err = decode[corev1.ConfigMap](o)
	case o.Kind == "ServiceAccount" && group == corev1.GroupName:
		m.accounts[key], err = decode[corev1.ServiceAccount](o)
	case group == rbacv1.GroupName:
		if strings.HasPrefix(o.Kind, "Cluster") {
			key.Namespace = ""
		}
		var role *rbac.Object
		role, err = decode[rbac.Object](o)
		role.Metadata.Namespace = key.Namespace
		m.roles[o.Kind+"/"+key.String()] = *role
	default:
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s %s: %s; write its values as Kubernetes does", text.Clip(o.Kind, 80), text.Clip(key.Name, 253), text.Clip(err.Error(), 300))
	}
	return m.spend(len(o.JSON) + bytesPerValue*o.Values())
}

// decode minds the case of keys, as the API server does.
func decode[T any](o dump.Object) (*T, error) {
	object := new(T)
	return object, dump.Decode(utiljson.Unmarshal, o.JSON, object)
}

// sweepers returns each container that runs podsweep in a CronJob, by the CronJob's name.
func (m *Manifests) sweepers() (sweepers []sweeper, err error) {
	for _, name := range slices.SortedFunc(maps.Keys(m.cronJobs), func(a, b types.NamespacedName) int { return cmp.Compare(a.String(), b.String()) }) {
		job := &m.cronJobs[name].Spec.JobTemplate.Spec
		for _, container := range slices.Concat(job.Template.Spec.InitContainers, job.Template.Spec.Containers) {
			if runsPodsweep(container) {
				if err := m.spend(bytesPerSweeper); err != nil {
					return nil, err
				}
				sweepers = append(sweepers, sweeper{CronJob: name, NamespaceAssumed: m.cronJobs[name].Namespace == "" && m.namespace == "", manifests: m, job: job, container: container})
			}
		}
	}
	return sweepers, nil
}
