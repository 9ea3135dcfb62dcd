package sweep

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"log/slog"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/kube"
	"podsweep/rules"
)

// Offline returns a Source of pods that were read from elsewhere. Whatever
// needs a look-up is undecided.
func Offline(pods iter.Seq2[*corev1.Pod, error]) Source {
	return offline{pods: func(context.Context) iter.Seq2[*corev1.Pod, error] { return pods }}
}

// OfflineWithResolver is like Offline, but the caller answers the look-ups.
// newResolver is called once for each set of rules, before pods is.
func OfflineWithResolver(pods func(context.Context) iter.Seq2[*corev1.Pod, error], newResolver func(*rules.Set) rules.Resolver) Source {
	return offline{pods: pods, resolverFor: newResolver}
}

// OfflineWithJobs is like OfflineWithResolver, with Jobs. If a rule has kind: Job,
// jobs is read to its end before pods is called; Visit reads it afterwards.
// If the pods may have Jobs that it lacks, problem says so.
func OfflineWithJobs(jobs func(context.Context) iter.Seq2[*batchv1.Job, error], problem string,
	pods func(context.Context) iter.Seq2[*corev1.Pod, error], newResolver func(*rules.Set) rules.Resolver,
) Source {
	return offline{pods, newResolver, jobs, problem}
}

type offline struct {
	pods func(context.Context) iter.Seq2[*corev1.Pod, error]
	// resolverFor is nil if nothing can be looked up.
	resolverFor func(*rules.Set) rules.Resolver
	// jobs is nil if there are none.
	jobs        func(context.Context) iter.Seq2[*batchv1.Job, error]
	jobsProblem string
}

// lists asks for one list, because the pods can be read only once.
func (offline) lists(_ context.Context, opts Options) ([]string, error) {
	if opts.NamespaceSelector != "" {
		return nil, errors.New("a namespace selector needs a cluster")
	}
	return []string{""}, nil
}

func (o offline) eachPod(ctx context.Context, q kube.Query, visit func(*corev1.Pod, int) error) error {
	for pod, err := range o.pods(ctx) {
		if err == nil {
			err = context.Cause(ctx)
		}
		if err == nil && (q.Namespace == "" || q.Namespace == pod.Namespace) {
			err = visit(pod, 0)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (o offline) eachJob(ctx context.Context, namespace string, visit func(*batchv1.Job) error) (string, error) {
	if o.jobs == nil {
		return "its Job cannot be looked up without a cluster", nil
	}
	for job, err := range o.jobs(ctx) {
		if err = cmp.Or(err, context.Cause(ctx)); err == nil && (namespace == "" || namespace == job.Namespace) {
			err = visit(job)
		}
		if err != nil {
			return "", err
		}
	}
	return o.jobsProblem, nil
}

func (offline) findNamespace(context.Context, string) (exists, known bool) { return false, false }

func (offline) now() time.Time { return time.Now() }

func (offline) maxRequests() int { return 1 }

func (offline) newTarget() *target { return nil }

func (o offline) newResolver(set *rules.Set, s *scan) rules.Resolver {
	if o.resolverFor != nil {
		return o.resolverFor(set)
	}
	if s.quietLookups {
		return &offlineResolver{log: slog.New(slog.DiscardHandler)}
	}
	return &offlineResolver{log: s.opts.log()}
}

type offlineResolver struct {
	log   *slog.Logger
	asked bool
}

func (r *offlineResolver) Find(rules.Lookup) (rules.Answer, bool) {
	return rules.Answer{Problem: "cannot be looked up without a cluster"}, r.asked
}

func (r *offlineResolver) Resolve(context.Context, []rules.Lookup) {
	r.asked = true
	r.log.Warn("owners and nodes cannot be looked up without a cluster, so the pods that depend on them are undecided and show as blocked")
}
