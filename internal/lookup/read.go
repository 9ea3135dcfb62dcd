package lookup

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/kube"
	"podsweep/rules"
)

const maxFailures = 3

var (
	present = &rules.Answer{Present: true}
	gone    = &rules.Answer{Gone: true}
)

// results is how the look-ups in one collection have gone.
type results struct {
	answers, failures int
	lastFailure       error
}

func (r results) keepFailing() bool { return r.failures >= maxFailures && r.failures > r.answers }

// ask stores the answer to one look-up, unless ctx ends first.
func (r *Resolver) ask(ctx context.Context, where collection, key digest, l rules.Lookup) {
	r.mu.Lock()
	_, answered := r.answers.find(key, l.State)
	before := r.results[where]
	r.mu.Unlock()
	if answered {
		return
	}
	var answer *rules.Answer
	err := before.lastFailure
	if !before.keepFailing() {
		if answer, err = r.read(ctx, where, l); errors.Is(err, kube.ErrGone) {
			answer, err = gone, nil
		}
	}
	if err != nil && ctx.Err() != nil {
		return
	}
	if err != nil {
		answer = r.fail(l, "get", where.resource, err)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	count := r.results[where]
	if err == nil {
		count.answers++
	} else {
		count.failures, count.lastFailure = count.failures+1, err
	}
	r.results[where] = count
	// Another list may have read the whole object meanwhile.
	if _, answered := r.answers.find(key, l.State); !answered {
		r.answers.store(key, answer, l.State)
	}
}

// fail reports a request that failed, and returns the answer that stands for it.
func (r *Resolver) fail(l rules.Lookup, verb string, resource kube.Resource, err error) *rules.Answer {
	text := fmt.Sprintf("reading %s failed: %s", resource.GroupResource(), kube.Describe(err))
	// A 403 says nothing about whether the object exists.
	if kube.IsDeniedByRBAC(err) || kube.IsForbidden(err) && !l.Optional {
		text = fmt.Sprintf("missing permission: %s on %s", verb, resource.GroupResource())
	}
	r.onProblem(Problem{l, text, resource, err})
	return &rules.Answer{Problem: text, Unavailable: kube.IsDeniedByRBAC(err)}
}

func (r *Resolver) read(ctx context.Context, where collection, l rules.Lookup) (*rules.Answer, error) {
	if l.Node {
		return r.readNode(ctx, l.Name)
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

func (r *Resolver) readNode(ctx context.Context, name string) (*rules.Answer, error) {
	node, err := r.cluster.GetNode(ctx, name)
	if err != nil {
		return nil, err
	}
	if notReady, since := kube.NodeNotReady(node); notReady {
		return &rules.Answer{Present: true, NotReady: true, NotReadySince: since}, nil
	}
	return present, nil
}
