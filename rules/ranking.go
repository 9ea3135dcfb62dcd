package rules

import (
	"cmp"
	"container/heap"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// A Ranking finds the pods that newest keeps. It remembers only the leaders of
// each group. The zero value is ready to use. An [Evaluator] has its own, so
// only callers of [Set.Judge] need one.
type Ranking struct {
	groups map[groupKey]*rankGroup
	added  int
}

type groupKey struct {
	rule             *rule
	namespace, group string
}

// A rankGroup ranks its pods twice, because some do not record when they ended.
// A pod stays while it leads in either. So a pod that only might be newer takes
// no place from another, and is not removed on a guess itself.
type rankGroup struct {
	byEarliest leaders
	byLatest   leadersByLatest
}

func (g *rankGroup) leaders() []*rankEntry { return slices.Concat(g.byEarliest, g.byLatest.leaders) }

// A rankEntry is one pod under one newest rule.
type rankEntry struct {
	rule  *rule
	group string
	// earliest and latest bound the time that ranks the pod, in Unix seconds.
	earliest, latest int64
	// keptEarlier is true if an earlier keep rule holds the pod, and so names it.
	keptEarlier bool

	// The Ranking sets the rest. An entry leads until it is pushed out of both heaps.
	leads bool
	heaps int8
	pod   *rankedPod
}

// A rankedPod is a verdict that waits to learn if its pod stays among the newest.
type rankedPod struct {
	name    string
	order   int
	entries []rankEntry
	conclusion
	to receiver
}

// A receiver gets a conclusion once it is known whether a rule keeps the pod or
// Job as one of the newest.
type receiver interface {
	receive(c conclusion, newest *rule)
}

type verdictFunc func(Verdict)

func (decided verdictFunc) receive(c conclusion, newest *rule) {
	decided(c.withNewest(newest).verdict())
}

// keptAsNewest returns the first rule that keeps a pod as one of the newest, or nil.
func keptAsNewest(entries []rankEntry) *rule {
	for _, entry := range entries {
		if entry.leads && !entry.keptEarlier {
			return entry.rule
		}
	}
	return nil
}

// withNewest makes a conclusion final. It is the one place that applies newest.
func (c conclusion) withNewest(keep *rule) conclusion {
	if keep != nil && c.decision != Ignore {
		return conclusion{decision: Keep, rule: keep, since: c.since, grounds: amongNewest{keep}, protected: c.decision.Removes()}
	}
	return c
}

// add enters a pod, and passes on the conclusion of each pod that this leaves with no
// lead. That may be the new pod itself.
func (r *Ranking) add(pod *corev1.Pod, j judgement, to receiver) {
	if len(j.ranks) == 0 {
		to.receive(j.conclusion, nil)
		return
	}
	r.added++
	ranked := &rankedPod{pod.Name, r.added, j.ranks, j.conclusion, to}
	for i := range ranked.entries {
		ranked.entries[i].leads, ranked.entries[i].pod = true, ranked
	}
	for i := range ranked.entries {
		entry := &ranked.entries[i]
		group := r.group(groupKey{entry.rule, pod.Namespace, entry.group})
		entry.heaps = 2
		entry.compete(&group.byEarliest)
		entry.compete(&group.byLatest)
	}
}

// compete adds the entry to a heap, and pushes out the last if that is full.
func (entry *rankEntry) compete(leaders heap.Interface) {
	if heap.Push(leaders, entry); leaders.Len() <= entry.rule.newest {
		return
	}
	last := heap.Pop(leaders).(*rankEntry)
	last.heaps--
	last.leads = last.heaps > 0
	if !slices.ContainsFunc(last.pod.entries, func(other rankEntry) bool { return other.leads }) {
		last.pod.decide()
	}
}

func (r *Ranking) group(key groupKey) *rankGroup {
	if r.groups == nil {
		r.groups = map[groupKey]*rankGroup{}
	}
	if r.groups[key] == nil {
		r.groups[key] = &rankGroup{}
	}
	return r.groups[key]
}

// finish decides about the pods that still lead, in the order of their adding.
func (r *Ranking) finish() {
	var pods []*rankedPod
	for _, group := range r.groups {
		for _, entry := range group.leaders() {
			pods = append(pods, entry.pod)
		}
	}
	slices.SortFunc(pods, func(a, b *rankedPod) int { return cmp.Compare(a.order, b.order) })
	for _, pod := range pods {
		pod.decide()
	}
}

// decide gives out the verdict, once.
func (p *rankedPod) decide() {
	if to, c := p.to, p.conclusion; to != nil {
		p.to, p.grounds = nil, nil
		to.receive(c, keptAsNewest(p.entries))
	}
}

// leads reports whether a pod that was added is among the newest of a group.
func (r *Ranking) leads(pod *corev1.Pod, keep *rule, group string) bool {
	found := r.groups[groupKey{keep, pod.Namespace, group}]
	return found != nil && slices.ContainsFunc(found.leaders(), func(entry *rankEntry) bool { return entry.pod.name == pod.Name })
}

// Add enters a pod with its verdict from [Set.Judge], once that has no Wants.
// Every pod must be added, whatever the decision: one that is too young to go
// still counts among the newest.
func (r *Ranking) Add(pod *corev1.Pod, v Verdict) {
	r.add(pod, judgement{ranks: slices.Clone(v.ranks)}, verdictFunc(func(Verdict) {}))
}

// A Retention is the rule that keeps a pod as one of the newest, and why.
type Retention struct {
	Rule, Reason string
}

// Kept returns the pods whose decision, unless it was Ignore, becomes Keep.
func (r *Ranking) Kept() map[types.NamespacedName]*Retention {
	kept := map[types.NamespacedName]*Retention{}
	byRule := map[*rule]*Retention{}
	for key, group := range r.groups {
		if byRule[key.rule] == nil {
			byRule[key.rule] = &Retention{key.rule.name, amongNewest{key.rule}.String()}
		}
		for _, entry := range group.leaders() {
			if keptAsNewest(entry.pod.entries) == key.rule {
				kept[types.NamespacedName{Namespace: key.namespace, Name: entry.pod.name}] = byRule[key.rule]
			}
		}
	}
	return kept
}

// leaders is a heap with the next entry to be pushed out on top: the oldest,
// and of equals the last by name.
type leaders []*rankEntry

func (l leaders) Len() int      { return len(l) }
func (l leaders) Swap(i, j int) { l[i], l[j] = l[j], l[i] }

func (l leaders) Less(i, j int) bool {
	return l[i].earliest < l[j].earliest || l[i].earliest == l[j].earliest && l[i].pod.name > l[j].pod.name
}

func (l *leaders) Push(entry any) { *l = append(*l, entry.(*rankEntry)) }

func (l *leaders) Pop() any {
	last := (*l)[len(*l)-1]
	*l = slices.Delete(*l, len(*l)-1, len(*l))
	return last
}

type leadersByLatest struct{ leaders }

func (by leadersByLatest) Less(i, j int) bool {
	l := by.leaders
	return l[i].latest < l[j].latest || l[i].latest == l[j].latest && l[i].pod.name > l[j].pod.name
}
