package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"podsweep/rules"
)

// A planner carries what the lists of one plan have in common.
type planner struct {
	source Source
	// cluster is the source again, or nil if that is offline.
	cluster *Cluster
	opts    Options
	sets    []*rules.Set
	finder  finder
	facts   rules.Facts
	// onPod, if set, sees every pod that is judged.
	onPod func(*corev1.Pod)

	pods    [][]*Pod
	now     time.Time
	scanned int
	shared  map[string]string
	// leftOut has a reason for each namespace seen, "" for those that are swept.
	leftOut map[string]string
	errs    []error
}

func newPlanner(source Source, opts Options, sets ...*rules.Set) *planner {
	finder := source.newFinder(opts.log())
	cluster, _ := source.(*Cluster)
	return &planner{
		source: source, cluster: cluster, opts: opts, sets: sets, finder: finder,
		facts: rules.Facts{Find: finder.find, Self: opts.Self},
		pods:  make([][]*Pod, len(sets)), shared: map[string]string{}, leftOut: map[string]string{},
	}
}

// results returns one result for each rule set.
func (p *planner) results(ctx context.Context) []*Result {
	if namespaces, err := p.lists(ctx); err != nil {
		p.errs = append(p.errs, err)
	} else {
		p.warnOfIdleRules(namespaces)
		p.scanAll(ctx, namespaces)
	}
	var leftOut []LeftOut
	for _, namespace := range slices.Sorted(maps.Keys(p.leftOut)) {
		if reason := p.leftOut[namespace]; reason != "" {
			leftOut = append(leftOut, LeftOut{namespace, reason})
		}
	}
	var results []*Result
	for i, set := range p.sets {
		slices.SortFunc(p.pods[i], oldestFirst)
		results = append(results, &Result{
			Pods: p.pods[i], Scanned: p.scanned, Rules: set.Names(), LeftOut: leftOut,
			Now: cmp.Or(p.now, p.opts.At, p.source.now()), Err: errors.Join(p.errs...),
		})
	}
	return results
}

func (p *planner) lists(ctx context.Context) ([]string, error) {
	if err := p.opts.validate(); err != nil {
		return nil, err
	}
	return p.source.lists(ctx, p.opts)
}

func (p *planner) scanAll(ctx context.Context, namespaces []string) {
	fieldSelector, labelSelector := rules.Selectors(p.sets...)
	for i, namespace := range namespaces {
		if namespace != "" && !p.covers(namespace) {
			continue
		}
		s, err := p.scan(ctx, query{namespace, fieldSelector, labelSelector})
		if err == nil {
			p.now = cmp.Or(p.now, s.now)
			for j := range s.tallies {
				p.pods[j] = append(p.pods[j], s.tallies[j].ranked()...)
			}
			continue
		}
		if ctx.Err() != nil {
			p.errs = append(p.errs, fmt.Errorf("%w before the plan was whole, so nothing is removed%s", context.Cause(ctx), lastFault(err)))
			p.leaveOut(namespaces[i:], "not listed to the end: "+context.Cause(ctx).Error())
			return
		}
		if each := p.oneByOne(ctx, namespace, err); each != nil {
			p.scanAll(ctx, each)
			return
		}
		p.errs = append(p.errs, p.listError(namespace, err))
		if p.cluster != nil && p.cluster.health.isAway(err) {
			p.leaveOut(namespaces[i:], errAway.Error())
			return
		}
		p.leaveOut(namespaces[i:i+1], "cannot list its pods: "+describe(err))
	}
}

// oneByOne returns the namespaces to try if a list of them all was forbidden:
// the permission may be granted in each instead.
func (p *planner) oneByOne(ctx context.Context, namespace string, err error) []string {
	if p.cluster == nil || namespace != "" || statusCode(err) != http.StatusForbidden {
		return nil
	}
	each, _ := p.cluster.namespaces(ctx, "")
	return each
}

func (p *planner) listError(namespace string, err error) error {
	if p.cluster == nil {
		return err
	}
	hint := ""
	if statusCode(err) == http.StatusForbidden {
		hint = `; "podsweep rbac" prints the permissions that are needed`
	}
	return fmt.Errorf("cannot list the pods of %s, so none there are removed: %w%s", cmp.Or(namespace, "all namespaces"), err, hint)
}

func (p *planner) leaveOut(namespaces []string, reason string) {
	for _, namespace := range namespaces {
		if namespace != "" && p.covers(namespace) {
			p.leftOut[namespace] = reason
		}
	}
}

const excluded = "excluded by EXCLUDE_NAMESPACES"

// covers reports whether a namespace is swept, and notes it if it is not.
func (p *planner) covers(namespace string) bool {
	reason, seen := p.leftOut[namespace]
	if !seen {
		if p.opts.excludes(namespace) {
			reason = excluded
		}
		p.leftOut[namespace] = reason
	}
	return reason != excluded
}

func (p *planner) countPod(pod *corev1.Pod, following int) {
	if p.onPod != nil {
		p.onPod(pod)
	}
	if p.scanned++; p.opts.OnScan != nil && p.scanned%progressEvery == 0 {
		total := 0
		if following > 0 {
			total = p.scanned + following
		}
		p.opts.OnScan(p.scanned, total)
	}
}

func (p *planner) warnOfIdleRules(namespaces []string) {
	if len(p.opts.Namespaces) > 0 {
		namespaces = p.opts.Namespaces
	}
	reaches := func(glob string) bool {
		return slices.ContainsFunc(namespaces, func(namespace string) bool {
			if namespace == "" {
				// The names are not known, but kube-system or kube-* is plainly excluded.
				return !p.opts.excludes(glob)
			}
			return fits(glob, namespace) && !p.opts.excludes(namespace)
		})
	}
	for _, name := range p.sets[0].OutsideOf(reaches) {
		p.opts.log().Warn("the rule's namespace fits none of those being swept; it only filters them, so choose others with --namespace", "rule", name)
	}
}
