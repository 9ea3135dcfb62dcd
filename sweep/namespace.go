package sweep

import (
	"context"
	"slices"
)

// checkNamespace is for a list that had no pod. The server gives the same empty
// list for a mistyped namespace as for a clean one.
func (s *scan) checkNamespace(ctx context.Context, namespace string) {
	if s.opts.CheckNamespaces && slices.Contains(s.opts.Namespaces, namespace) && s.source.lacksNamespace(ctx, namespace) {
		s.opts.log().Warn("the namespace does not exist; check its spelling, and the cluster", "namespace", namespace)
	}
}
