package archive

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unique"
)

// A Pod is a whole entry. It stands for a Job if IsJob says so.
type Pod struct {
	Record
	// Path is its directory, from the Reader's.
	Path string
}

// Pods holds entries compactly, since history may run under the CronJob's memory limit.
type Pods struct{ pods []*compactPod }

type compactPod struct {
	archivedAt, outcomeAt time.Time
	name, uid, reason     string
	missingLogs           map[string]string
	common                unique.Handle[commonFields]
}

// commonFields are the same for many pods, which share one copy.
type commonFields struct {
	kind, namespace, rule, outcome, outcomeReason string
	// parent is the directory that holds the entry, or "" if the entry is the Reader's own.
	parent string
}

func (p *Pods) add(path string, r Record) {
	common := commonFields{kind: r.Kind, namespace: r.Namespace, rule: r.Rule, outcome: r.Outcome, outcomeReason: r.OutcomeReason}
	if path != "." {
		common.parent = filepath.Dir(path)
	}
	pod := &compactPod{archivedAt: r.ArchivedAt, outcomeAt: r.OutcomeAt, name: r.Name, uid: r.UID, reason: r.Reason, common: unique.Make(common)}
	if len(r.MissingLogs) > 0 {
		pod.missingLogs = r.MissingLogs
	}
	p.pods = append(p.pods, pod)
}

func (c *compactPod) expand() Pod {
	common := c.common.Value()
	pod := Pod{Path: ".", Record: Record{
		Version: formatVersion, ArchivedAt: c.archivedAt, Kind: common.kind, Namespace: common.namespace, Name: c.name, UID: c.uid,
		Rule: common.rule, Reason: c.reason, MissingLogs: c.missingLogs,
		Outcome: common.outcome, OutcomeReason: common.outcomeReason, OutcomeAt: c.outcomeAt,
	}}
	if common.parent != "" {
		pod.Path = filepath.Join(common.parent, pod.dirName())
	}
	return pod
}

func oldestFirst(a, b *compactPod) int {
	if byTime := a.archivedAt.Compare(b.archivedAt); byTime != 0 {
		return byTime
	}
	return cmp.Or(strings.Compare(a.common.Value().namespace, b.common.Value().namespace), strings.Compare(a.name, b.name), strings.Compare(a.uid, b.uid))
}

// sort also leaves only one of the copies of an entry.
func (p *Pods) sort() {
	slices.SortFunc(p.pods, oldestFirst)
	p.pods = slices.CompactFunc(p.pods, func(a, b *compactPod) bool { return oldestFirst(a, b) == 0 })
}

// IsEmpty reports whether there is no pod.
func (p *Pods) IsEmpty() bool { return len(p.pods) == 0 }

// All yields the pods, oldest first.
func (p *Pods) All() iter.Seq[Pod] {
	return func(yield func(Pod) bool) {
		for _, pod := range p.pods {
			if !yield(pod.expand()) {
				return
			}
		}
	}
}
