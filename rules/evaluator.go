package rules

import (
	"context"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// These bound the pods that are held in memory until their look-ups are made.
const (
	maxBatch          = 256
	defaultBatchBytes = 4 << 20
	// podOverheadBytes is about what decoding adds to an ordinary pod.
	podOverheadBytes = 4 << 10
)

// A Resolver makes look-ups, and remembers the answers.
type Resolver interface {
	// Find returns the answer to a look-up, or false if it has not been made.
	Find(Lookup) (Answer, bool)
	// Resolve leaves Find with an answer for each look-up, even if that answer
	// decides nothing.
	Resolve(ctx context.Context, lookups []Lookup)
}

// An OptionalResolver also answers the look-ups that are Optional. With any other
// Resolver, the marks above a pod, endsWithPod and a Job's gang hold no pod.
type OptionalResolver interface {
	Resolver
	ResolvesOptional() bool
}

// An Evaluator gives the final verdicts on a list of pods. It makes the look-ups
// that the rules need, and ranks the pods for newest. Give it every pod of a
// namespace. It is not safe for concurrent use.
type Evaluator struct {
	set      *Set
	resolver Resolver
	facts    Facts
	now      time.Time

	// batch holds the pods that wait for the look-ups in wants.
	batch                     []added
	wants                     []Lookup
	batchBytes, maxBatchBytes int
	// asked holds the look-ups that the resolver was given for this batch.
	asked   map[Lookup]bool
	ranking Ranking
	jobs    *jobRecords
}

// An added is a pod or a Job.
type added struct {
	pod     *corev1.Pod
	job     *batchv1.Job
	decided func(Verdict)
}

// NewEvaluator returns an Evaluator that judges pods as of now. The pod self is
// never removed. With a nil resolver, whatever needs a look-up is undecided.
func (set *Set) NewEvaluator(resolver Resolver, self types.NamespacedName, now time.Time) *Evaluator {
	e := &Evaluator{set: set, resolver: resolver, now: now, asked: map[Lookup]bool{}, maxBatchBytes: defaultBatchBytes, jobs: newJobRecords()}
	optional, ok := resolver.(OptionalResolver)
	e.facts = Facts{Find: e.find, Self: self, Optional: ok && optional.ResolvesOptional()}
	return e
}

// LimitMemory has the look-ups made once the pods that wait for them take about
// this many bytes. The default is 4 MiB. It changes no verdict.
func (e *Evaluator) LimitMemory(bytes int) { e.maxBatchBytes = bytes }

// Add judges a pod. The function decided is called once with the final verdict,
// Ignore included, during this or a later call of Add, or during Finish.
//
// The Evaluator holds the pod only until its look-ups are made, but it holds
// decided for as long as the pod is among the newest. So decided should not
// refer to the pod.
//
// Add, Finish and Explain fail only if ctx has ended, and return its cause.
// Some pods may then have no verdict.
func (e *Evaluator) Add(ctx context.Context, pod *corev1.Pod, decided func(Verdict)) error {
	return e.add(ctx, added{pod: pod, decided: decided})
}

func (e *Evaluator) add(ctx context.Context, a added) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if waits := e.judge(a); !waits {
		return nil
	}
	if e.batchBytes += a.pod.Size() + a.job.Size() + podOverheadBytes; e.batchBytes < e.maxBatchBytes && len(e.batch) < maxBatch {
		return nil
	}
	return e.judgeBatch(ctx)
}

// Finish gives out the verdicts that are left. Call it after the last Add.
func (e *Evaluator) Finish(ctx context.Context) error {
	if err := e.judgeBatch(ctx); err != nil {
		return err
	}
	e.ranking.finish()
	e.jobs.finish()
	return nil
}

// Explain shows every step of the verdict on a pod that was added. Call it
// after Finish. It also makes the look-ups that the verdict did not need.
func (e *Evaluator) Explain(ctx context.Context, pod *corev1.Pod) (Explanation, error) {
	return e.explain(ctx, func() Explanation { return e.set.Explain(pod, e.facts, e.now, &e.ranking) })
}

func (e *Evaluator) explain(ctx context.Context, attempt func() Explanation) (Explanation, error) {
	defer clear(e.asked)
	for ctx.Err() == nil {
		explanation := attempt()
		if len(explanation.Wants) == 0 {
			return explanation, nil
		}
		e.resolve(ctx, explanation.Wants)
	}
	return Explanation{}, context.Cause(ctx)
}

// judge puts a pod in the batch if it needs a look-up. Otherwise it passes the
// pod to the ranking, which calls decided at once unless the pod is among the
// newest so far.
func (e *Evaluator) judge(a added) (waits bool) {
	var subject *evaluation
	if a.job != nil {
		subject = e.set.newJobEvaluation(a.job, e.facts, e.now)
	} else {
		subject = e.set.newEvaluation(a.pod, e.facts, e.now)
	}
	j := subject.judge()
	withJobs := a.pod != nil && e.facts.jobs != nil
	if withJobs && len(j.wants) == 0 {
		j.hold, j.wants = subject.holdOnJob(j.conclusion)
	}
	switch {
	case len(j.wants) > 0:
		e.batch, e.wants = append(e.batch, a), append(e.wants, j.wants...)
		return true
	case a.job != nil:
		e.ranking.add(subject.pod.Pod, j, e.jobs.record(subject, j, a.decided))
	case withJobs:
		e.ranking.add(a.pod, j, e.jobs.addPod(subject, j, a.decided))
	default:
		e.ranking.add(a.pod, j, verdictFunc(a.decided))
	}
	return false
}

// judgeBatch empties the batch. One answer can make a pod need another look-up,
// so this may take several rounds.
func (e *Evaluator) judgeBatch(ctx context.Context) error {
	defer clear(e.asked)
	e.batchBytes = 0
	for len(e.batch) > 0 && ctx.Err() == nil {
		batch, wants := e.batch, e.wants
		e.batch, e.wants = nil, nil
		e.resolve(ctx, wants)
		for i := 0; i < len(batch) && ctx.Err() == nil; i++ {
			e.judge(batch[i])
		}
	}
	return context.Cause(ctx)
}

func (e *Evaluator) resolve(ctx context.Context, wants []Lookup) {
	var distinct []Lookup
	for _, lookup := range wants {
		if !e.asked[lookup] {
			e.asked[lookup] = true
			distinct = append(distinct, lookup)
		}
	}
	if e.resolver != nil {
		e.resolver.Resolve(ctx, distinct)
	}
}

// find treats a look-up that the resolver left unanswered as undecided. Asking
// for it again might never end.
func (e *Evaluator) find(lookup Lookup) (Answer, bool) {
	if answer, found := e.jobs.answer(lookup); found {
		return answer, true
	}
	if e.resolver != nil {
		if answer, found := e.resolver.Find(lookup); found {
			return answer, true
		}
	}
	return notLookedUp, e.asked[lookup]
}
