package sweep

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/kube"
	"podsweep/rules"
)

// maxLookupFailures is how many look-ups of one resource in one namespace may
// fail in a row before the rest are not tried.
const maxLookupFailures = 32

var (
	present = &rules.Answer{Present: true}
	gone    = &rules.Answer{Gone: true}
)

type objectReader interface {
	Discover(ctx context.Context, apiVersion string) (kube.APIGroup, error)
	GetObject(ctx context.Context, resource kube.Resource, namespace, name string, whole bool, use func(types.UID, []byte)) error
	GetNode(ctx context.Context, name string) (*corev1.Node, error)
}

// A resolver looks owners and nodes up in a cluster. It keeps the answers, never
// the objects.
type resolver struct {
	cluster     objectReader
	set         *rules.Set
	concurrency int
	log         *slog.Logger
	groups      map[string]*discovered

	mu       sync.Mutex
	answers  answerCache
	failures map[collection]failureStreak
	warned   map[string]bool
}

type discovered struct {
	kube.APIGroup
	err error
}

// A collection is one resource in one namespace, or in none if it is cluster-scoped.
type collection struct {
	resource  kube.Resource
	namespace string
}

type failureStreak struct {
	count int
	last  *rules.Answer
}

func newResolver(cluster objectReader, set *rules.Set, concurrency int, log *slog.Logger) *resolver {
	return &resolver{
		cluster: cluster, set: set, concurrency: concurrency, log: log, groups: map[string]*discovered{},
		failures: map[collection]failureStreak{}, warned: map[string]bool{},
	}
}

// locate returns where to ask, or else the problem that prevents asking.
func (r *resolver) locate(l rules.Lookup) (where collection, problem string) {
	if !kube.IsValidName(l.Name) {
		return collection{}, "its name is malformed"
	}
	if l.Node {
		return collection{resource: kube.Nodes}, ""
	}
	group := r.groups[l.APIVersion]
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

func (r *resolver) Find(l rules.Lookup) (rules.Answer, bool) {
	if !l.Node && r.groups[l.APIVersion] == nil {
		return rules.Answer{}, false
	}
	where, problem := r.locate(l)
	if problem != "" {
		return rules.Answer{Problem: problem}, true
	}
	return r.answers.find(digestOf(where, l), l.State)
}

func (r *resolver) Resolve(ctx context.Context, lookups []rules.Lookup) {
	var workers errgroup.Group
	workers.SetLimit(r.concurrency)
	for _, l := range lookups {
		if !l.Node && r.groups[l.APIVersion] == nil {
			group := &discovered{}
			r.groups[l.APIVersion] = group
			workers.Go(func() error {
				group.APIGroup, group.err = r.cluster.Discover(ctx, l.APIVersion)
				return nil
			})
		}
	}
	_ = workers.Wait()

	r.answers.forgetOldest()
	started := map[digest]bool{}
	// The whole object also answers whether it exists, so those look-ups go first.
	for _, l := range slices.SortedStableFunc(slices.Values(lookups), wholeObjectsFirst) {
		where, problem := r.locate(l)
		if problem != "" {
			r.warn(ctx, l, problem, problem)
		} else if key := digestOf(where, l); !started[key] {
			started[key] = true
			workers.Go(func() error {
				answer := r.ask(ctx, where, l)
				r.mu.Lock()
				defer r.mu.Unlock()
				r.answers.store(key, answer, l.State)
				return nil
			})
		}
	}
	_ = workers.Wait()
}

func wholeObjectsFirst(a, b rules.Lookup) int {
	switch {
	case a.State == b.State:
		return 0
	case a.State:
		return -1
	default:
		return 1
	}
}

func (r *resolver) ask(ctx context.Context, where collection, l rules.Lookup) *rules.Answer {
	r.mu.Lock()
	before := r.failures[where]
	r.mu.Unlock()
	if before.count >= maxLookupFailures {
		return before.last
	}

	answer, err := r.read(ctx, where, l)
	switch resource := where.resource.GroupResource(); {
	case err == nil:
	case errors.Is(err, kube.ErrGone):
		answer = gone
	case kube.IsForbidden(err):
		// A 403 says nothing about whether the object exists.
		answer = &rules.Answer{Problem: fmt.Sprintf("missing permission: get on %s", resource)}
		r.warn(ctx, l, answer.Problem, answer.Problem+`; "podsweep rbac" prints a Role that has it`)
	default:
		answer = &rules.Answer{Problem: fmt.Sprintf("reading %s failed: %s", resource, kube.Describe(err))}
		r.warn(ctx, l, resource.String(), answer.Problem)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if answer.Present || answer.Gone {
		delete(r.failures, where)
	} else {
		r.failures[where] = failureStreak{r.failures[where].count + 1, answer}
	}
	return answer
}

func (r *resolver) read(ctx context.Context, where collection, l rules.Lookup) (*rules.Answer, error) {
	if l.Node {
		node, err := r.cluster.GetNode(ctx, l.Name)
		if err != nil {
			return nil, err
		}
		return nodeAnswer(node), nil
	}
	var answer *rules.Answer
	err := r.cluster.GetObject(ctx, where.resource, where.namespace, l.Name, l.State, func(uid types.UID, object []byte) {
		switch {
		case uid != l.UID:
			answer = gone
		case l.State:
			answer = new(r.set.ReadOwner(object))
		default:
			answer = present
		}
	})
	return answer, err
}

func nodeAnswer(node *corev1.Node) *rules.Answer {
	if notReady, since := kube.NodeNotReady(node); notReady {
		return &rules.Answer{Present: true, NotReady: true, NotReadySince: since}
	}
	return present
}

func (r *resolver) warn(ctx context.Context, l rules.Lookup, topic, problem string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !l.ForGuard && !r.warned[topic] && ctx.Err() == nil {
		r.warned[topic] = true
		r.log.Warn("a look-up gave no answer, so the pods that depend on it stay", "problem", problem)
	}
}
