package sweep

import (
	"context"
	"maps"
	"slices"

	"podsweep/internal/note"
	"podsweep/rules"
)

const (
	excludedReason   = "excluded by PODSWEEP_EXCLUDE_NAMESPACES"
	unnamedReason    = "not named by PODSWEEP_NAMESPACE"
	unselectedReason = "not selected by PODSWEEP_NAMESPACE_SELECTOR"
)

// A scope is the namespaces of one scan.
type scope struct {
	opts Options
	// lists are the namespaces to list one by one; "" stands for all.
	lists []string
	// leftOut has a reason for each namespace seen, "" for those that are swept.
	leftOut map[string]string
	// noneListed is set if the list of all namespaces failed.
	noneListed bool
}

// whyNotSwept returns "" for a namespace that the options cover.
func (s *scope) whyNotSwept(namespace string) string {
	switch {
	case !s.opts.names(namespace):
		return unnamedReason
	case s.opts.excludes(namespace):
		return excludedReason
	case s.opts.NamespaceSelector != "" && !slices.Contains(s.lists, namespace):
		return unselectedReason
	}
	return ""
}

// sweeps reports whether a namespace is swept, and notes one that is excluded.
func (s *scope) sweeps(namespace string) bool {
	reason, seen := s.leftOut[namespace]
	if !seen {
		if reason = s.whyNotSwept(namespace); reason != "" && reason != excludedReason {
			return false
		}
		s.leftOut[namespace] = reason
	}
	return reason != excludedReason
}

// leaveOut notes a namespace that could not be listed.
func (s *scope) leaveOut(namespace, reason string) {
	if namespace == "" {
		s.noneListed = true
	} else if s.sweeps(namespace) {
		s.leftOut[namespace] = reason
	}
}

// wasSwept reports whether a scan that is over has covered a namespace.
func (s *scope) wasSwept(namespace string) bool {
	return !s.noneListed && s.leftOut[namespace] == "" && s.whyNotSwept(namespace) == ""
}

func (s *scope) namespacesLeftOut() []LeftOut {
	var leftOut []LeftOut
	for _, namespace := range slices.Sorted(maps.Keys(s.leftOut)) {
		if reason := s.leftOut[namespace]; reason != "" {
			leftOut = append(leftOut, LeftOut{namespace, reason})
		}
	}
	return leftOut
}

func (s *scope) warnOfUnusedRules(set *rules.Set) {
	namespaces := s.lists
	if len(s.opts.Namespaces) > 0 {
		namespaces = s.opts.Namespaces
	}
	matchesSome := func(glob string) bool {
		return slices.ContainsFunc(namespaces, func(namespace string) bool {
			if namespace == "" {
				// The names are not known, but kube-system or kube-* is plainly excluded.
				return !s.opts.excludes(glob)
			}
			return matchesGlob(glob, namespace) && !s.opts.excludes(namespace)
		})
	}
	for _, name := range set.OutsideOf(matchesSome) {
		if slices.Contains(set.KeepRules(), name) {
			// A file that many namespaces share has keep rules for the others.
			note.Log(s.opts.log(), "the keep rule "+name+" keeps nothing here, because its namespace matches no swept namespace")
		} else {
			s.opts.log().Warn("the rule's namespace matches no swept namespace; it only filters them, so choose others with --namespace", "rule", name)
		}
	}
}

// checkNamespace is for a list that had no pod. The server gives the same empty
// list for a mistyped namespace as for a clean one.
func (s *scan) checkNamespace(ctx context.Context, namespace string) {
	if !s.opts.CheckNamespaces || !slices.Contains(s.opts.Namespaces, namespace) {
		return
	}
	if exists, known := s.source.findNamespace(ctx, namespace); known && !exists {
		s.opts.log().Warn("the namespace does not exist; check its spelling, and the cluster", "namespace", namespace)
	}
}
