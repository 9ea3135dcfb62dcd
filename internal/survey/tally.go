package survey

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiresource "k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/component-helpers/resource"

	"podsweep/internal/podstate"
)

const maxExamples = 3

// A tally sums pods up.
type tally struct {
	pods, uncovered int
	namespaces      map[string]int
	// oldest holds the examples, oldest first.
	oldest []example
	// claims holds hashes, since every pod may have a claim of its own.
	claims   map[uint64]struct{}
	requests corev1.ResourceList
}

type example struct {
	since time.Time
	name  string
}

var claimSeed = maphash.MakeSeed()

func (t *tally) add(p *podstate.Pod, since time.Time, covered bool) {
	if t.pods++; !covered {
		t.uncovered++
	}
	t.addNamespace(p.Namespace, 1)
	if len(t.oldest) < maxExamples || !since.After(t.oldest[maxExamples-1].since) {
		t.addExample(example{since, p.Namespace + "/" + p.Name})
	}
	// A pod with no node holds neither claims nor requests.
	if p.Spec.NodeName == "" {
		return
	}
	for i := range p.Spec.Volumes {
		if volume := &p.Spec.Volumes[i]; volume.PersistentVolumeClaim != nil {
			t.addClaim(maphash.String(claimSeed, p.Namespace+"/"+volume.PersistentVolumeClaim.ClaimName))
		} else if volume.Ephemeral != nil {
			t.addClaim(maphash.String(claimSeed, p.Namespace+"/"+p.Name+"-"+volume.Name))
		}
	}
	if !p.Finished() {
		t.addRequests(requestsOf(p.Pod))
	}
}

func requestsOf(pod *corev1.Pod) corev1.ResourceList {
	requests := resource.PodRequests(pod, resource.PodResourcesOptions{})
	// The API server fills a missing request in from the limit. A file may lack that.
	for name, limit := range resource.PodLimits(pod, resource.PodResourcesOptions{}) {
		if _, requested := requests[name]; !requested {
			requests[name] = limit
		}
	}
	maps.DeleteFunc(requests, func(name corev1.ResourceName, _ apiresource.Quantity) bool {
		return name != corev1.ResourceCPU && name != corev1.ResourceMemory && !IsGPU(name)
	})
	return requests
}

// IsGPU reports whether a resource counts graphics processors, or parts of one.
func IsGPU(name corev1.ResourceName) bool {
	_, kind, _ := strings.Cut(string(name), "/")
	return kind == "gpu" || strings.HasPrefix(kind, "gpu.") || strings.HasPrefix(kind, "mig-") || name == "gpu.intel.com/i915" || name == "gpu.intel.com/xe"
}

func (t *tally) addNamespace(name string, pods int) {
	if t.namespaces == nil {
		t.namespaces = map[string]int{}
	}
	t.namespaces[name] += pods
}

func (t *tally) addExample(e example) {
	t.oldest = append(t.oldest, e)
	slices.SortFunc(t.oldest, func(a, b example) int { return cmp.Or(a.since.Compare(b.since), cmp.Compare(a.name, b.name)) })
	t.oldest = t.oldest[:min(len(t.oldest), maxExamples)]
}

func (t *tally) addClaim(hash uint64) {
	if t.claims == nil {
		t.claims = map[uint64]struct{}{}
	}
	t.claims[hash] = struct{}{}
}

func (t *tally) addRequests(more corev1.ResourceList) {
	for name, amount := range more {
		if t.requests == nil {
			t.requests = corev1.ResourceList{}
		}
		sum := t.requests[name]
		sum.Add(amount)
		t.requests[name] = sum
	}
}

func (t *tally) merge(other *tally) {
	t.pods, t.uncovered = t.pods+other.pods, t.uncovered+other.uncovered
	for name, pods := range other.namespaces {
		t.addNamespace(name, pods)
	}
	for _, e := range other.oldest {
		t.addExample(e)
	}
	for hash := range other.claims {
		t.addClaim(hash)
	}
	t.addRequests(other.requests)
}

func (t *tally) group(now time.Time) *Group {
	g := &Group{
		Pods: t.pods, Uncovered: t.uncovered, Oldest: t.oldest[0].since,
		Holds: Holdings{len(t.claims), t.requests},
	}
	g.ArrivalsPerDay = float64(t.pods) / max(now.Sub(g.Oldest).Hours()/24, 1)
	for name, pods := range t.namespaces {
		g.Namespaces = append(g.Namespaces, NamespaceCount{name, pods})
	}
	slices.SortFunc(g.Namespaces, func(a, b NamespaceCount) int {
		return cmp.Or(cmp.Compare(b.Pods, a.Pods), cmp.Compare(a.Namespace, b.Namespace))
	})
	for _, e := range t.oldest {
		g.Examples = append(g.Examples, e.name)
	}
	return g
}
