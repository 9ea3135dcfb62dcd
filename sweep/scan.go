package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/kube"
)

const progressEvery = 100

// A consumer receives the pods of one list. What it has gathered counts only
// once finish has succeeded, since a list may break off.
type consumer interface {
	add(ctx context.Context, pod *corev1.Pod) error
	finish(ctx context.Context) error
}

// A scan lists the pods of a Source, for a plan or an explanation.
type scan struct {
	scope
	source Source
	// query narrows each list.
	query kube.Query
	// withUnswept also passes on the pods of namespaces that are not swept.
	withUnswept bool
	// newConsumer is called at the first pod of each list, with the time to judge by.
	newConsumer func(now time.Time) consumer

	scanned int
	// now is the time of the first list that was complete.
	now  time.Time
	errs []error
}

// newScan works out which lists to make. Even with an error, the scan can
// give its empty result.
func newScan(ctx context.Context, source Source, opts Options) (*scan, error) {
	s := &scan{scope: scope{opts: opts, leftOut: map[string]string{}}, source: source}
	err := opts.validate()
	if err == nil {
		s.lists, err = source.lists(ctx, opts)
	}
	s.errs = append(s.errs, err)
	return s, err
}

// run lists each namespace. One that fails does not stop the others.
func (s *scan) run(ctx context.Context, namespaces []string) {
	for i, namespace := range namespaces {
		if namespace != "" && !s.wants(namespace) {
			continue
		}
		err := s.list(ctx, namespace)
		failure, _ := errors.AsType[listError](err)
		switch {
		case err == nil:
		case ctx.Err() != nil:
			s.errs = append(s.errs, fmt.Errorf("%w before the scan finished, so nothing is removed%s", context.Cause(ctx), kube.LastFault(err)))
			s.leaveOut(namespaces[i:], "not listed to the end: "+context.Cause(ctx).Error())
			return
		case failure.instead != nil:
			s.run(ctx, failure.instead)
		case errors.Is(err, kube.ErrServerDown):
			s.errs = append(s.errs, err)
			s.leaveOut(namespaces[i:], kube.ErrServerDown.Error())
			return
		default:
			s.errs = append(s.errs, err)
			s.leaveOut(namespaces[i:i+1], "cannot list its pods: "+kube.Describe(cmp.Or(failure.err, err)))
		}
	}
}

func (s *scan) wants(namespace string) bool { return s.sweeps(namespace) || s.withUnswept }

func (s *scan) list(ctx context.Context, namespace string) error {
	q := s.query
	q.Namespace = namespace
	var into consumer
	var now time.Time
	err := s.source.eachPod(ctx, q, func(pod *corev1.Pod, following int) error {
		if into == nil {
			// By now the server's clock is known too.
			now = cmp.Or(s.opts.At, s.source.now())
			into = s.newConsumer(now)
		}
		if !s.wants(pod.Namespace) {
			return nil
		}
		s.count(following)
		return into.add(ctx, pod)
	})
	if err = cmp.Or(err, context.Cause(ctx)); err == nil && into != nil {
		if err = into.finish(ctx); err == nil {
			s.now = cmp.Or(s.now, now)
		}
	}
	return err
}

func (s *scan) count(following int) {
	if s.scanned++; s.opts.OnScan != nil && s.scanned%progressEvery == 0 {
		total := 0
		if following > 0 {
			total = s.scanned + following
		}
		s.opts.OnScan(s.scanned, total)
	}
}

// result returns a Result that lacks only the pods and the rules.
func (s *scan) result() *Result {
	return &Result{
		Scanned: s.scanned, LeftOut: s.namespacesLeftOut(),
		Now: cmp.Or(s.now, s.opts.At, s.source.now()), Err: errors.Join(s.errs...),
	}
}

// consumers passes each pod to several.
type consumers []consumer

func (all consumers) add(ctx context.Context, pod *corev1.Pod) error {
	for _, c := range all {
		if err := c.add(ctx, pod); err != nil {
			return err
		}
	}
	return nil
}

func (all consumers) finish(ctx context.Context) error {
	for _, c := range all {
		if err := c.finish(ctx); err != nil {
			return err
		}
	}
	return nil
}
