package sweep

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"

	"podsweep/internal/text"
	"podsweep/rules"
)

// An Explanation is the verdict on one pod, step by step.
type Explanation struct {
	rules.Explanation
	Namespace, Name string
	Outcome         Outcome
	// Now is the time by which the pod was judged.
	Now time.Time
}

// Explain finds the pod of this name in the namespaces of opts, and judges it
// as Plan would, apart from the cap.
func Explain(ctx context.Context, source Source, set *rules.Set, name string, opts Options) (*Explanation, error) {
	p := newPlanner(source, opts, set)
	namespaces, err := p.lists(ctx)
	if err != nil {
		return nil, err
	}
	var named []*corev1.Pod
	p.onPod = func(pod *corev1.Pod) {
		if pod.Name == name {
			named = append(named, pod)
		}
	}
	var q query
	// A place among the newest depends on the rest of the namespace.
	if !set.Ranks() {
		q.fieldSelector = fields.OneTermEqualSelector("metadata.name", name).String()
	}
	var home *scan
	for _, q.namespace = range namespaces {
		before := len(named)
		s, err := p.scan(ctx, q)
		if err != nil {
			return nil, p.listError(q.namespace, err)
		}
		if len(named) > before {
			home = s
		}
	}
	switch {
	case len(named) > 1:
		return nil, fmt.Errorf("both %s and %s have a pod %s; choose one with --namespace", named[0].Namespace, named[1].Namespace, text.Quote(name))
	case len(named) == 0 && opts.many():
		return nil, fmt.Errorf("there is no pod %s; check its name", text.Quote(name))
	case len(named) == 0:
		return nil, fmt.Errorf("there is no pod %s in %s; check its name, and --namespace", text.Quote(name), strings.Join(opts.Namespaces, ", "))
	}

	pod := named[0]
	for {
		e := set.Explain(pod, p.facts, home.now, &home.tallies[0].ranking)
		if len(e.Wants) == 0 {
			return &Explanation{e, pod.Namespace, pod.Name, plannedOutcome(e.Decision), home.now}, context.Cause(ctx)
		}
		p.finder.lookUp(ctx, e.Wants)
	}
}
