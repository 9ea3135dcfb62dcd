package sweep

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"podsweep/rules"
)

// maxFruitless is how many look-ups of one resource in one namespace may fail
// in a row before the rest are not tried.
const maxFruitless = 32

// metadataOnly keeps the owner's content, which may be large or secret, on the server.
const metadataOnly = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json"

var (
	present = &rules.Answer{Present: true}
	gone    = &rules.Answer{Gone: true}

	errWrongObject = errors.New("the reply is not the object that was asked for")
)

// A clusterFinder looks owners and nodes up, once each.
type clusterFinder struct {
	cluster *Cluster
	log     *slog.Logger
	groups  map[string]*apiGroup

	mu sync.Mutex
	// answers is keyed by a digest, since every pod may have an owner of its own.
	answers   map[digest]*rules.Answer
	fruitless map[scope]failures
	warned    map[string]bool
}

type digest [16]byte

// A scope is one resource in one namespace, or in none if it is cluster-scoped.
type scope struct {
	path, namespace string
	resource        schema.GroupResource
}

type failures struct {
	count int
	last  *rules.Answer
}

func (c *Cluster) newFinder(log *slog.Logger) finder {
	return &clusterFinder{
		cluster: c, log: log, groups: map[string]*apiGroup{},
		answers: map[digest]*rules.Answer{}, fruitless: map[scope]failures{}, warned: map[string]bool{},
	}
}

// locate returns where to ask, or else the problem that prevents asking.
func (f *clusterFinder) locate(l rules.Lookup) (where scope, problem string) {
	if len(rest.IsValidPathSegmentName(l.Name)) > 0 || l.Name == "" {
		return scope{}, "its name is malformed"
	}
	if l.Node {
		return scope{path: "/api/v1", resource: corev1.Resource("nodes")}, ""
	}
	group := f.groups[l.APIVersion]
	if group.problem != "" {
		return scope{}, group.problem
	}
	resource := group.resourceOf(l.Kind)
	if resource == nil {
		return scope{}, "the cluster does not know the kind " + l.Kind + " in " + l.APIVersion
	}
	where = scope{path: group.path(), resource: group.version.WithResource(resource.Name).GroupResource()}
	if resource.Namespaced {
		where.namespace = l.Namespace
	}
	return where, ""
}

// digestOf includes the UID, so that a 404 heard before an owner was created
// again is never held against the pods of the new one.
func digestOf(where scope, l rules.Lookup) digest {
	sum := sha256.Sum256([]byte(strings.Join([]string{where.path, where.resource.Resource, where.namespace, l.Name, string(l.UID)}, "/")))
	return digest(sum[:])
}

func (f *clusterFinder) find(l rules.Lookup) (rules.Answer, bool) {
	if !l.Node && f.groups[l.APIVersion] == nil {
		return rules.Answer{}, false
	}
	where, problem := f.locate(l)
	if problem != "" {
		return rules.Answer{Problem: problem}, true
	}
	if answer := f.answers[digestOf(where, l)]; answer != nil {
		return *answer, true
	}
	return rules.Answer{}, false
}

func (f *clusterFinder) lookUp(ctx context.Context, lookups []rules.Lookup) {
	var workers errgroup.Group
	workers.SetLimit(f.cluster.limits.Concurrency)
	for _, l := range lookups {
		if !l.Node && f.groups[l.APIVersion] == nil {
			group := &apiGroup{}
			f.groups[l.APIVersion] = group
			workers.Go(func() error {
				*group = f.cluster.discover(ctx, l.APIVersion)
				return nil
			})
		}
	}
	_ = workers.Wait()

	for _, l := range lookups {
		where, problem := f.locate(l)
		if problem != "" {
			f.warn(ctx, problem, problem)
		} else if key := digestOf(where, l); f.claim(key) {
			workers.Go(func() error {
				answer := f.ask(ctx, where, l)
				f.mu.Lock()
				defer f.mu.Unlock()
				f.answers[key] = answer
				return nil
			})
		}
	}
	_ = workers.Wait()
}

// claim reports whether this is the first call for a look-up.
func (f *clusterFinder) claim(key digest) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, claimed := f.answers[key]
	if !claimed {
		f.answers[key] = nil
	}
	return !claimed
}

func (f *clusterFinder) ask(ctx context.Context, where scope, l rules.Lookup) *rules.Answer {
	f.mu.Lock()
	before := f.fruitless[where]
	f.mu.Unlock()
	if before.count >= maxFruitless {
		return before.last
	}

	var answer *rules.Answer
	err := f.cluster.do(ctx, f.cluster.lanes.lookup, func(ctx context.Context) (err error) {
		request := f.cluster.request(http.MethodGet).AbsPath(where.path).
			NamespaceIfScoped(where.namespace, where.namespace != "").Resource(where.resource.Resource).Name(l.Name)
		if l.Node {
			answer, err = getNode(ctx, request, l.Name)
		} else {
			answer, err = getOwner(ctx, request, l)
		}
		return err
	})
	switch {
	case err == nil:
	case isGone(err, l.Name):
		answer = gone
	case statusCode(err) == http.StatusForbidden:
		// A 403 says nothing about whether the object exists.
		answer = &rules.Answer{Problem: fmt.Sprintf("missing permission: get on %s", where.resource)}
		f.warn(ctx, answer.Problem, answer.Problem+`; "podsweep rbac" prints a Role that has it`)
	default:
		answer = &rules.Answer{Problem: fmt.Sprintf("reading %s failed: %s", where.resource, describe(err))}
		f.warn(ctx, where.resource.String(), answer.Problem)
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	if answer.Problem == "" {
		delete(f.fruitless, where)
	} else {
		f.fruitless[where] = failures{f.fruitless[where].count + 1, answer}
	}
	return answer
}

func (f *clusterFinder) warn(ctx context.Context, topic, problem string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.warned[topic] && ctx.Err() == nil {
		f.warned[topic] = true
		f.log.Warn("a look-up gave no answer, so the pods that depend on it stay", "problem", problem)
	}
}

func getOwner(ctx context.Context, request *rest.Request, l rules.Lookup) (*rules.Answer, error) {
	result := request.SetHeader("Accept", metadataOnly).Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	body, _ := result.Raw()
	var owner metav1.PartialObjectMetadata
	if err := json.Unmarshal(body, &owner); err != nil || owner.Name != l.Name || owner.UID == "" {
		return nil, errWrongObject
	}
	if owner.UID != l.UID {
		return gone, nil
	}
	return present, nil
}

func getNode(ctx context.Context, request *rest.Request, name string) (*rules.Answer, error) {
	var node corev1.Node
	if err := request.Do(ctx).Into(&node); err != nil {
		return nil, err
	}
	if node.Name != name {
		return nil, errWrongObject
	}
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue {
			return present, nil
		}
		if condition.Type == corev1.NodeReady {
			return &rules.Answer{Present: true, NotReady: true, NotReadySince: condition.LastTransitionTime.Time}, nil
		}
	}
	return &rules.Answer{Present: true, NotReady: true}, nil
}
