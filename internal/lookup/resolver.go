// Package lookup reads owners and nodes from a cluster, for all the lists of a
// scan at once. It keeps the answers, never the objects.
package lookup

import (
	"context"
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/singleflight"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/kube"
	"podsweep/rules"
)

// A Cluster is the part of the API client that look-ups use.
type Cluster interface {
	Discover(ctx context.Context, apiVersion string) (kube.APIGroup, error)
	GetObject(ctx context.Context, resource kube.Resource, namespace, name string, whole bool, use func(types.UID, []byte)) error
	GetNode(ctx context.Context, name string) (*corev1.Node, error)
}

// A Problem is why a look-up has no answer.
type Problem struct {
	Lookup rules.Lookup
	Text   string
	// Resource is set if a request for it failed, and Forbidden if that was a 403.
	Resource  kube.Resource
	Forbidden bool
}

// A Resolver is a rules.Resolver that is safe for concurrent use.
type Resolver struct {
	cluster   Cluster
	set       *rules.Set
	inFlight  kube.Semaphore
	onProblem func(Problem)
	requests  singleflight.Group

	mu      sync.Mutex
	groups  map[string]*discovered
	answers answerCache
	results map[collection]results
}

const undiscovered = "its API group has not been discovered"

type discovered struct {
	kube.APIGroup
	err error
}

// A collection is one resource in one namespace, or in none if it is cluster-scoped.
type collection struct {
	resource  kube.Resource
	namespace string
}

// New returns a Resolver that holds inFlight during each request. It may call
// onProblem from several goroutines at once.
func New(cluster Cluster, set *rules.Set, inFlight kube.Semaphore, onProblem func(Problem)) *Resolver {
	return &Resolver{
		cluster: cluster, set: set, inFlight: inFlight, onProblem: onProblem,
		groups: map[string]*discovered{}, results: map[collection]results{},
	}
}

// Find returns the answer to a look-up, or false if it has not been made.
func (r *Resolver) Find(l rules.Lookup) (rules.Answer, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	where, problem := r.locate(l)
	if problem != "" {
		return rules.Answer{Problem: problem}, problem != undiscovered
	}
	return r.answers.find(digestOf(where, l), l.State)
}

// Resolve makes the look-ups. Those that ctx cuts short stay unanswered.
func (r *Resolver) Resolve(ctx context.Context, lookups []rules.Lookup) {
	r.mu.Lock()
	r.answers.forgetOldest()
	r.mu.Unlock()
	byVersion := map[string][]rules.Lookup{}
	for _, l := range lookups {
		byVersion[l.APIVersion] = append(byVersion[l.APIVersion], l)
	}
	// An API group that hangs holds up no other.
	var versions sync.WaitGroup
	for apiVersion, lookups := range byVersion {
		versions.Go(func() {
			if slices.ContainsFunc(lookups, func(l rules.Lookup) bool { return !l.Node }) {
				r.share("discover "+apiVersion, func() { r.discover(ctx, apiVersion) })
			}
			r.resolveAll(ctx, lookups)
		})
	}
	versions.Wait()
}

func (r *Resolver) resolveAll(ctx context.Context, lookups []rules.Lookup) {
	// In a fixed order, the same few bad objects could end a collection in every run.
	rand.Shuffle(len(lookups), func(i, j int) { lookups[i], lookups[j] = lookups[j], lookups[i] })
	// The whole object also answers whether it exists, so those look-ups go first.
	for _, state := range []bool{true, false} {
		var reads sync.WaitGroup
		for _, l := range lookups {
			if l.State == state && r.inFlight.Acquire(ctx) == nil {
				reads.Go(func() {
					defer r.inFlight.Release()
					r.resolve(ctx, l)
				})
			}
		}
		reads.Wait()
	}
}

func (r *Resolver) discover(ctx context.Context, apiVersion string) {
	r.mu.Lock()
	known := r.groups[apiVersion] != nil
	r.mu.Unlock()
	if known || r.inFlight.Acquire(ctx) != nil {
		return
	}
	defer r.inFlight.Release()
	group, err := r.cluster.Discover(ctx, apiVersion)
	if ctx.Err() == nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.groups[apiVersion] = &discovered{group, err}
	}
}

// share calls request, unless another list is making the same one; then it waits for that.
func (r *Resolver) share(key string, request func()) {
	_, _, _ = r.requests.Do(key, func() (any, error) {
		request()
		return nil, nil
	})
}

func (r *Resolver) resolve(ctx context.Context, l rules.Lookup) {
	r.mu.Lock()
	where, problem := r.locate(l)
	r.mu.Unlock()
	if problem == undiscovered {
		return
	}
	if problem != "" {
		r.onProblem(Problem{Lookup: l, Text: problem})
		return
	}
	key, request := digestOf(where, l), "get "
	if l.State {
		request = "get whole "
	}
	r.share(request+string(key[:]), func() { r.ask(ctx, where, key, l) })
}

// locate returns where to ask, or else the problem that prevents asking.
// The caller holds mu.
func (r *Resolver) locate(l rules.Lookup) (where collection, problem string) {
	if !kube.IsValidName(l.Name) {
		return collection{}, "its name is malformed"
	}
	if l.Node {
		return collection{resource: kube.Nodes}, ""
	}
	group := r.groups[l.APIVersion]
	if group == nil {
		return collection{}, undiscovered
	}
	if group.err != nil {
		return collection{}, group.err.Error()
	}
	resource, known := group.ResourceOf(l.Kind)
	if !known {
		return collection{}, "the cluster does not know the kind " + l.Kind + " in " + l.APIVersion
	}
	if where.resource = resource; resource.Namespaced {
		where.namespace = l.Namespace
	}
	return where, ""
}

// digestOf includes the UID, so that a 404 from before an owner was created
// again never counts for the pods of the new one.
func digestOf(where collection, l rules.Lookup) digest {
	resource := where.resource
	sum := sha256.Sum256([]byte(strings.Join([]string{resource.Group, resource.Version, resource.Resource, where.namespace, l.Name, string(l.UID)}, "/")))
	return digest(sum[:])
}
