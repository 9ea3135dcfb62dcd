package sweep

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/kube"
	"podsweep/rules"
)

var (
	present = &rules.Answer{Present: true}
	gone    = &rules.Answer{Gone: true}
)

type objectReader interface {
	Discover(ctx context.Context, apiVersion string) (kube.APIGroup, error)
	GetObject(ctx context.Context, resource kube.Resource, namespace, name string, whole bool, use func(types.UID, []byte)) error
	GetNode(ctx context.Context, name string) (*corev1.Node, error)
}

// A resolver looks owners and nodes up in a cluster, for all the lists of a scan
// at once. It keeps the answers, never the objects.
type resolver struct {
	cluster objectReader
	set     *rules.Set
	opts    Options
	health  *lookupHealth

	mu      sync.Mutex
	groups  map[string]*discovered
	answers answerCache
	// asking has a channel for each request under way, which closes at its end.
	asking map[digest]chan struct{}
	warned map[string]bool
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

func newResolver(cluster objectReader, set *rules.Set, opts Options) *resolver {
	return &resolver{
		cluster: cluster, set: set, opts: opts, health: newLookupHealth(),
		groups: map[string]*discovered{}, asking: map[digest]chan struct{}{}, warned: map[string]bool{},
	}
}

// locate returns where to ask, or else the problem that prevents asking.
// The caller holds mu, and the group has been discovered.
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
	r.mu.Lock()
	defer r.mu.Unlock()
	if !l.Node && r.groups[l.APIVersion] == nil {
		return rules.Answer{}, false
	}
	where, problem := r.locate(l)
	if problem != "" {
		return rules.Answer{Problem: problem}, true
	}
	return r.answers.find(digestOf(where, l), l.State)
}

// Resolve leaves the look-ups unanswered for which the list has no time. Their
// order is random, so that those differ from run to run.
func (r *resolver) Resolve(ctx context.Context, lookups []rules.Lookup) {
	lookups = slices.Clone(lookups)
	rand.Shuffle(len(lookups), func(i, j int) { lookups[i], lookups[j] = lookups[j], lookups[i] })
	// The whole object also answers whether it exists, so those look-ups go first.
	slices.SortStableFunc(lookups, wholeObjectsFirst)
	share := listShareOf(ctx)
	share.lend(ctx, func(sending, answering context.Context) {
		r.askEachOnce(share.slots, r.discoveries(answering, lookups))
		r.askEachOnce(share.slots, r.reads(sending, answering, lookups))
	})
	for _, l := range lookups {
		if _, found := r.Find(l); !found {
			r.warn(ctx, rules.Lookup{}, "time", "not all owners and nodes fit into the time for look-ups (half of PODSWEEP_TIMEOUT); the next run picks others, or raise PODSWEEP_TIMEOUT or PODSWEEP_RATE")
			return
		}
	}
}

func (r *resolver) discoveries(ctx context.Context, lookups []rules.Lookup) (questions []question) {
	seen := map[string]bool{}
	for _, l := range lookups {
		if l.Node || seen[l.APIVersion] {
			continue
		}
		seen[l.APIVersion] = true
		// Each group has a health of its own, apart from that of its resources.
		var where collection
		where.resource.Version = l.APIVersion
		questions = append(questions, question{
			key:      digestOf(where, rules.Lookup{}),
			answered: func() bool { return r.groups[l.APIVersion] != nil },
			ask:      func() { r.discover(ctx, where, l.APIVersion) },
		})
	}
	return questions
}

func (r *resolver) discover(ctx context.Context, where collection, apiVersion string) {
	group := &discovered{}
	err := r.health.try(ctx, ctx, where, func(ctx context.Context) error {
		group.APIGroup, group.err = r.cluster.Discover(ctx, apiVersion)
		return group.err
	})
	if errors.As(err, new(cutShortError)) {
		group.err = fmt.Errorf("discovery of %s failed: %s", apiVersion, kube.Describe(err))
	}
	if !errors.Is(err, errNoTime) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.groups[apiVersion] = group
	}
}

func (r *resolver) reads(sending, answering context.Context, lookups []rules.Lookup) (questions []question) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.answers.forgetOldest()
	for _, l := range lookups {
		if !l.Node && r.groups[l.APIVersion] == nil {
			continue
		}
		where, problem := r.locate(l)
		if problem != "" {
			r.warnLocked(answering, l, problem, problem)
			continue
		}
		key := digestOf(where, l)
		questions = append(questions, question{
			key: key,
			answered: func() bool {
				_, found := r.answers.find(key, l.State)
				return found
			},
			ask: func() {
				if answer := r.ask(sending, answering, where, l); answer != nil {
					r.mu.Lock()
					defer r.mu.Unlock()
					r.answers.store(key, answer, l.State)
				}
			},
		})
	}
	return questions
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

// ask returns nil if there was no time.
func (r *resolver) ask(sending, ctx context.Context, where collection, l rules.Lookup) (answer *rules.Answer) {
	err := r.health.try(sending, ctx, where, func(ctx context.Context) (err error) {
		answer, err = r.read(ctx, where, l)
		return err
	})
	switch resource := where.resource.GroupResource(); {
	case err == nil:
	case errors.Is(err, errNoTime):
		return nil
	case errors.Is(err, kube.ErrGone):
		answer = gone
	case kube.IsForbidden(err):
		// A 403 says nothing about whether the object exists.
		answer = &rules.Answer{Problem: fmt.Sprintf("missing permission: get on %s", resource)}
		r.warn(ctx, l, answer.Problem, answer.Problem+"; "+r.opts.adviseOnPermission(rbacFlagFor(where, l)))
	default:
		answer = &rules.Answer{Problem: fmt.Sprintf("reading %s failed: %s", resource, kube.Describe(err))}
		r.warn(ctx, l, resource.String(), answer.Problem)
	}
	return answer
}

// rbacFlagFor is needed because the rules do not show every kind that owns a pod.
func rbacFlagFor(where collection, l rules.Lookup) string {
	switch resource := where.resource.GroupResource().String(); {
	case l.Node:
		return ""
	case where.resource.Namespaced:
		return " --owner-resource " + resource
	default:
		return " --cluster-owner-resource " + resource
	}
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
	r.warnLocked(ctx, l, topic, problem)
}

func (r *resolver) warnLocked(ctx context.Context, l rules.Lookup, topic, problem string) {
	if !l.ForGuard && !r.warned[topic] && ctx.Err() == nil {
		r.warned[topic] = true
		r.opts.log().Warn("a look-up gave no answer, so the pods that depend on it stay", "problem", problem)
	}
}
