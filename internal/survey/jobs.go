package survey

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"podsweep/internal/gitops"
	"podsweep/internal/podstate"
	"podsweep/rules"
)

// maxJobGroups bounds the memory where each Job has a name of its own.
const maxJobGroups = 2000

// A JobGroup is the finished Jobs of one producer. Its Pods count Jobs.
type JobGroup struct {
	*Group
	// Owned Jobs have an owner, and Declared ones are applied by a tool. None is both.
	Owned, Declared int

	// withoutPreset counts the uncovered Jobs that adding the preset for Jobs would not cover.
	withoutPreset int
	// overlapsPreset is set if adding that preset would act on a Job that is covered already.
	overlapsPreset bool
}

type jobProducer struct {
	basis Basis
	name  string
}

var otherJobs = jobProducer{ByNothing, "other Jobs"}

type jobTally struct {
	tally
	owned, declared, withoutPreset int
	overlapsPreset                 bool
}

type jobTable map[jobProducer]*jobTally

func (t jobTable) add(job *batchv1.Job, given *rules.Set, now time.Time) {
	p := podstate.OfJob(job)
	if !p.Finished() || p.AgeStart.IsZero() || now.Sub(p.AgeStart) < finishedFor {
		return
	}
	sum := t.of(producerOfJob(job))
	covered, presetWould := coverageOfJob(given, job, now)
	sum.add(&p, p.AgeStart, covered)
	if !covered && !presetWould {
		sum.withoutPreset++
	}
	sum.overlapsPreset = sum.overlapsPreset || covered && presetWould
	if len(job.OwnerReferences) > 0 {
		sum.owned++
	} else if gitops.OnJob(&job.ObjectMeta) != (gitops.Mark{}) {
		sum.declared++
	}
	if len(t) > maxJobGroups {
		t.joinSmallest()
	}
}

func (t jobTable) of(producer jobProducer) *jobTally {
	if t[producer] == nil {
		t[producer] = &jobTally{}
	}
	return t[producer]
}

// joinSmallest makes room, so that a large producer shows even if it is listed last.
func (t jobTable) joinSmallest() {
	others := t.of(otherJobs)
	for _, producer := range t.largestFirst()[maxJobGroups/2:] {
		if sum := t[producer]; sum != others {
			others.merge(&sum.tally)
			others.owned, others.declared = others.owned+sum.owned, others.declared+sum.declared
			others.withoutPreset += sum.withoutPreset
			others.overlapsPreset = others.overlapsPreset || sum.overlapsPreset
			delete(t, producer)
		}
	}
}

func (t jobTable) largestFirst() []jobProducer {
	return slices.SortedFunc(maps.Keys(t), func(a, b jobProducer) int {
		return cmp.Or(cmp.Compare(t[b].pods, t[a].pods), cmp.Compare(a.name, b.name), cmp.Compare(a.basis, b.basis))
	})
}

func (t jobTable) groups(now time.Time) (groups []*JobGroup) {
	for _, producer := range t.largestFirst() {
		sum := t[producer]
		group := sum.group(now)
		group.Producer, group.Basis, group.State = producer.name, producer.basis, Finished
		groups = append(groups, &JobGroup{group, sum.owned, sum.declared, sum.withoutPreset, sum.overlapsPreset})
	}
	return groups
}

func producerOfJob(job *batchv1.Job) jobProducer {
	if len(job.OwnerReferences) > 0 {
		ref := cmp.Or(metav1.GetControllerOfNoCopy(job), &job.OwnerReferences[0])
		kind := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind()
		if kind == (schema.GroupKind{Group: "batch", Kind: "CronJob"}) {
			return jobProducer{ByOwner, cronJobPrefix + ref.Name}
		}
		// Most other owners have one Job each.
		return jobProducer{ByOwner, kind.String()}
	}
	if job.GenerateName != "" {
		return jobProducer{ByGenerateName, job.GenerateName + "*"}
	}
	if end := strings.LastIndexAny(job.Name, "-."); end > 0 {
		return jobProducer{ByName, job.Name[:end+1] + "*"}
	}
	return jobProducer{ByName, job.Name}
}
