package rules

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"podsweep/internal/podstate"
)

// A Job and its pods are judged together. The Jobs come first, and each is judged
// by itself and remembered. Each pod may then hold its Job, or wait for another.
// At the end, a Job that nothing holds goes, and takes its pods with it.

// AddJob judges a Job. Call it for every Job of a namespace, then EndJobs, and
// only then Add. decided is called during Finish, unless the verdict is Ignore;
// the verdicts that are WithJob come directly before it. If decided is nil, the
// Job is not selected: it stays, but may still keep its pods or rank among the newest.
func (e *Evaluator) AddJob(ctx context.Context, job *batchv1.Job, decided func(Verdict)) error {
	return e.add(ctx, added{job: job, decided: decided})
}

// EndJobs ends the Jobs. If some may be missing, problem says why: the pods of
// those stay if a keep rule for Jobs could hold them.
func (e *Evaluator) EndJobs(ctx context.Context, problem string) error {
	if err := e.judgeBatch(ctx); err != nil {
		return err
	}
	e.ranking.finish()
	e.jobs.ended, e.jobs.problem, e.facts.jobs = true, problem, e.jobs
	return nil
}

// jobRecords is what an Evaluator remembers of the Jobs.
type jobRecords struct {
	byUID  map[types.UID]*jobRecord
	byName map[types.NamespacedName]*jobRecord
	// matched has the Jobs that get a verdict.
	matched []*jobRecord
	// lastEnd has, for each CronJob, when its newest Job finished.
	lastEnd map[cronJobKey]time.Time
	ended   bool
	problem string
}

type cronJobKey struct {
	namespace, name string
	uid             types.UID
}

func newJobRecords() *jobRecords {
	return &jobRecords{byUID: map[types.UID]*jobRecord{}, byName: map[types.NamespacedName]*jobRecord{}, lastEnd: map[cronJobKey]time.Time{}}
}

type jobRecord struct {
	types.NamespacedName
	uid      types.UID
	marks    Marks
	finished bool
	// keep is the keep rule for Jobs that holds its pods, or might.
	keep *match
	// end is zero unless it has finished, and its CronJob is not known to be gone.
	end time.Time
	// awaitedBy is a pod whose init container names it.
	awaitedBy string
	podCount  int

	// The rest is for a Job that a rule has matched.
	conclusion
	// report is its conclusion if it is held after all.
	report  *conclusion
	pods    []*jobPod
	decided func(Verdict)
}

// record remembers a Job, once its look-ups are made.
func (all *jobRecords) record(e *evaluation, j judgement, decided func(Verdict)) *jobRecord {
	job := &jobRecord{
		NamespacedName: types.NamespacedName{Namespace: e.pod.Namespace, Name: e.pod.Name}, uid: e.pod.UID,
		marks: ReadMarks("Job", &e.job.ObjectMeta), finished: e.pod.Finished(), keep: j.keepsPods, report: j.report, decided: decided,
	}
	all.byName[job.NamespacedName], all.byUID[job.uid] = job, job
	if decided != nil && j.decision != Ignore {
		all.matched = append(all.matched, job)
	} else {
		job.decided = nil
	}
	// A Job that may soon be gone, or claims a time to come, must not pass for the last run.
	if key, ok := job.cronJob(); ok && e.pod.Finished() && !e.pod.Terminating() && !e.pod.AgeStart.After(e.now) {
		if e.pod.AgeStart.After(all.lastEnd[key]) {
			all.lastEnd[key] = e.pod.AgeStart
		}
		if answer, _, _ := e.findOptional(marksOf("CronJob", key.namespace, key.name, key.uid)); !answer.Gone {
			// With no time, it may be the newest.
			job.end = cmp.Or(e.pod.AgeStart, e.now)
		}
	}
	return job
}

func (job *jobRecord) cronJob() (cronJobKey, bool) {
	m := job.marks.value()
	return cronJobKey{job.Namespace, m.cronJobName, m.cronJobUID}, m.cronJobName != ""
}

func (job *jobRecord) receive(c conclusion, newest *rule) {
	if job.conclusion = c.withNewest(newest); newest != nil {
		job.keep = &match{rule: newest, truth: yes}
	}
}

func (job *jobRecord) isDue() bool { return job.decided != nil && job.decision.Removes() }

// find goes by the name only where a UID is missing, as it may be in a fixture.
func (all *jobRecords) find(namespace, name string, uid types.UID) *jobRecord {
	if job := all.byUID[uid]; job != nil && uid != "" && job.Namespace == namespace {
		return job
	}
	if job := all.byName[types.NamespacedName{Namespace: namespace, Name: name}]; job != nil && (uid == "" || job.uid == "") {
		return job
	}
	return nil
}

// answer spares the requests for what the list of Jobs has shown.
func (all *jobRecords) answer(l Lookup) (Answer, bool) {
	if !all.ended || !l.Optional || l.Kind != "Job" || !strings.HasPrefix(l.APIVersion, "batch/") {
		return Answer{}, false
	}
	if job := all.find(l.Namespace, l.Name, l.UID); job != nil {
		return Answer{Present: true, Finished: job.finished, Marks: job.marks}, true
	}
	return Answer{Gone: true}, l.Marks && all.problem == ""
}

// of returns the Jobs that own a pod, and whether it names another that is not here.
func (all *jobRecords) of(pod *corev1.Pod) (jobs []*jobRecord, missing bool) {
	for _, ref := range pod.OwnerReferences {
		if !jobKind.matches(ref) {
			continue
		}
		if job := all.find(pod.Namespace, ref.Name, ref.UID); job == nil {
			missing = true
		} else if !slices.Contains(jobs, job) {
			jobs = append(jobs, job)
		}
	}
	return jobs, missing
}

// noteWaits finds the Jobs that a pod may wait for, as with kubectl wait job/NAME.
func (all *jobRecords) noteWaits(pod *podstate.Pod) {
	if pod.Finished() {
		return
	}
	note := func(text string) {
		for word := range strings.FieldsFuncSeq(text, isInNoName) {
			// No name starts or ends so, but ${JOB:-migrate} has one.
			if job := all.byName[types.NamespacedName{Namespace: pod.Namespace, Name: strings.Trim(word, "-.")}]; job != nil {
				job.awaitedBy = cmp.Or(job.awaitedBy, pod.Name)
			}
		}
	}
	for i := range pod.Spec.InitContainers {
		c := &pod.Spec.InitContainers[i]
		for _, text := range slices.Concat(c.Command, c.Args) {
			note(text)
		}
		for _, variable := range c.Env {
			note(variable.Value)
		}
	}
}

func isInNoName(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '.'
}

func (all *jobRecords) lastRun(job *jobRecord) finding {
	if key, _ := job.cronJob(); !job.end.IsZero() && !job.end.Before(all.lastEnd[key]) {
		return holdsBecause(isLastRun{key.name})
	}
	return finding{}
}

func (job *jobRecord) awaited() finding {
	if job.awaitedBy != "" {
		return holdsBecause(isAwaited{job.awaitedBy})
	}
	return finding{}
}

// heldByPods returns the first pod that holds the Job, or else the first that might.
func (job *jobRecord) heldByPods() (strongest finding) {
	for _, pod := range job.pods {
		if pod.hold.truth > strongest.truth {
			strongest = finding{truth: pod.hold.truth, found: heldByPod{pod.name, pod.hold.why}}
		}
	}
	return strongest
}

// finish gives out the verdicts on the Jobs, and on the pods of those that were due.
func (all *jobRecords) finish() {
	for _, job := range all.matched {
		if job.isDue() {
			job.holdIf(all.lastRun(job), job.awaited(), job.heldByPods())
		}
		for _, pod := range job.pods {
			pod.decide(job)
		}
		v := job.verdict()
		v.Pods = job.podCount
		job.decided(v)
		job.pods, job.report, job.grounds, job.decided = nil, nil, nil, nil
	}
}

func (job *jobRecord) holdIf(guards ...finding) {
	i := slices.IndexFunc(guards, func(f finding) bool { return f.truth != no })
	if i < 0 {
		return
	}
	held := conclusion{decision: Keep, rule: job.rule, since: job.since, grounds: guards[i].found, undecided: guards[i].truth == undecided}
	if job.report != nil {
		held = held.reportedBy(*job.report)
	}
	job.conclusion = held
}
