package sweep

import (
	"context"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"podsweep/internal/kube"
	"podsweep/rules"
)

// A Source is where a plan gets its pods: a Cluster, or Offline.
type Source interface {
	// lists returns the namespaces to list one by one; "" stands for all.
	lists(ctx context.Context, opts Options) ([]string, error)
	// eachPod visits the pods of one list, with how many are known to follow.
	// The query's selectors only save traffic, so a Source may ignore them.
	eachPod(ctx context.Context, q kube.Query, visit func(pod *corev1.Pod, following int) error) error
	// eachJob visits the Jobs of one list, before its pods. If Jobs that exist may
	// be missing from it, problem says why.
	eachJob(ctx context.Context, namespace string, visit func(*batchv1.Job) error) (problem string, err error)
	// findNamespace tells whether a namespace exists, if that can be known.
	findNamespace(ctx context.Context, name string) (exists, known bool)
	now() time.Time
	// maxRequests is how many lists and look-ups may be under way at once. Above
	// 1, eachPod and the resolver must be safe for concurrent use.
	maxRequests() int
	newResolver(set *rules.Set, s *scan) rules.Resolver
	// newTarget returns nil if the pods cannot be removed.
	newTarget() *target
}
