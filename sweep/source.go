package sweep

import (
	"context"
	"errors"
	"iter"
	"log/slog"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podsweep/rules"
)

// A Source is where a plan gets its pods: a Cluster, or Offline.
type Source interface {
	// lists returns the namespaces to list one by one; "" stands for all.
	lists(ctx context.Context, opts Options) ([]string, error)
	// eachPod visits the pods of one list, with how many are known to follow.
	eachPod(ctx context.Context, q query, visit func(pod *corev1.Pod, following int) error) error
	now() time.Time
	newFinder(log *slog.Logger) finder
}

// A query narrows a list. For pods the selectors only save traffic, so a
// Source may ignore them.
type query struct {
	namespace, fieldSelector, labelSelector string
}

// A finder makes look-ups, and remembers their answers for one plan.
type finder interface {
	find(rules.Lookup) (rules.Answer, bool)
	// lookUp leaves find with an answer for each, even if that is "unknown".
	lookUp(ctx context.Context, lookups []rules.Lookup)
}

// Offline returns a Source of pods that were read from elsewhere. Whatever
// needs a look-up is undecided.
func Offline(pods iter.Seq2[*corev1.Pod, error]) Source {
	return &offline{pods: pods}
}

type offline struct {
	pods iter.Seq2[*corev1.Pod, error]
	only []string
}

func (o *offline) lists(_ context.Context, opts Options) ([]string, error) {
	if opts.NamespaceSelector != "" {
		return nil, errors.New("a namespace selector needs a cluster")
	}
	o.only = opts.Namespaces
	return []string{""}, nil
}

func (o *offline) eachPod(ctx context.Context, _ query, visit func(*corev1.Pod, int) error) error {
	for pod, err := range o.pods {
		if err == nil {
			err = context.Cause(ctx)
		}
		if err == nil && (len(o.only) == 0 || slices.Contains(o.only, pod.Namespace)) {
			err = visit(pod, 0)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (*offline) now() time.Time { return time.Now() }

func (*offline) newFinder(log *slog.Logger) finder { return &offlineFinder{log: log} }

type offlineFinder struct {
	log   *slog.Logger
	asked bool
}

func (f *offlineFinder) find(rules.Lookup) (rules.Answer, bool) {
	return rules.Answer{Problem: "cannot be looked up without a cluster"}, f.asked
}

func (f *offlineFinder) lookUp(context.Context, []rules.Lookup) {
	f.asked = true
	f.log.Warn("owners and nodes cannot be looked up without a cluster, so the pods that depend on them are undecided and show as blocked")
}
