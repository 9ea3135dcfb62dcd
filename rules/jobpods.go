package rules

import (
	"cmp"
	"slices"
	"time"

	"podsweep/internal/duration"
)

// A jobPod is a pod of a Job that is due. Its verdict waits for the Job's.
type jobPod struct {
	name string
	// own is its conclusion under the rules for pods, which stands if the Job stays.
	own     conclusion
	hold    podHold
	decided func(Verdict)
}

// A podHold is why a pod cannot go with its Job.
type podHold struct {
	truth truth
	why   detail
	// keep is the keep rule that holds it, if any.
	keep *rule
}

func (p *jobPod) receive(c conclusion, newest *rule) {
	if p.own = c.withNewest(newest); newest != nil && p.hold.truth != yes {
		p.hold = podHold{yes, keptBy{newest}, newest}
	}
}

func (p *jobPod) decide(job *jobRecord) {
	switch {
	case p.decided == nil:
	case job.decision.Removes():
		v := conclusion{decision: Delete, rule: job.rule, since: job.since, grounds: goesWithJob{job.grounds}}.verdict()
		v.WithJob = true
		p.decided(v)
	case p.own.decision == Ignore && p.hold.keep != nil:
		p.decided(conclusion{decision: Keep, rule: p.hold.keep, since: job.since, grounds: keepsJob{job.Name}, protected: true}.verdict())
	default:
		p.decided(p.own.verdict())
	}
}

// addPod counts a pod towards its Jobs, and returns what must receive its conclusion.
func (all *jobRecords) addPod(e *evaluation, j judgement, decided func(Verdict)) receiver {
	all.noteWaits(&e.pod)
	jobs, _ := all.of(e.pod.Pod)
	var to receiver = verdictFunc(decided)
	for _, job := range jobs {
		if job.podCount++; job.isDue() {
			pod := &jobPod{name: e.pod.Name, hold: j.hold}
			// It gets one verdict, however many Jobs it holds.
			if job.pods = append(job.pods, pod); decided != nil {
				to, pod.decided, decided = pod, decided, nil
			}
		}
	}
	return to
}

// holdOnJob tests a pod as if a delete rule had matched it, if its Job is due.
func (e *evaluation) holdOnJob(own conclusion) (podHold, []Lookup) {
	jobs, _ := e.facts.jobs.of(e.pod.Pod)
	if !slices.ContainsFunc(jobs, (*jobRecord).isDue) {
		return podHold{}, nil
	}
	hold, f := e.wouldHoldJob(own)
	return hold, f.wants
}

// wouldHoldJob also returns the finding behind the hold, for its look-ups and its end.
func (e *evaluation) wouldHoldJob(own conclusion) (podHold, finding) {
	jobs, _ := e.facts.jobs.of(e.pod.Pod)
	switch {
	case !e.pod.Finished():
		return podHold{truth: yes, why: isUnfinished{}}, finding{}
	case len(jobs) > 1:
		return podHold{truth: yes, why: hasOtherJob{}}, finding{}
	}
	keep := e.keepMatches()
	if keep.holds != nil {
		return podHold{yes, keptBy{keep.holds.rule}, keep.holds.rule}, finding{}
	}
	guard := e.guardAgainst(actionDelete)
	if ttl, _ := longestTTL(&e.pod.ObjectMeta); guard.truth != yes && ttl > 0 {
		if end := cmp.Or(e.pod.AgeStart, e.now).Add(ttl); e.now.Before(end) {
			guard = finding{truth: yes, found: withinTTL{ttl}, turnsAt: end}
		}
	}
	switch guard.wants = append(guard.wants, keep.wants...); {
	case guard.truth != no:
		return podHold{truth: guard.truth, why: guard.found}, guard
	case keep.undecided != nil:
		return podHold{truth: undecided, why: keepUndecided{keep.undecided.rule, keep.undecided.cause}}, guard
	case own.undecided:
		return podHold{truth: undecided, why: own.grounds}, guard
	}
	return podHold{}, guard
}

// keptWithJob returns the keep rule for Jobs that holds a pod, or might.
func (e *evaluation) keptWithJob() (strongest *match) {
	keepRules := e.set.forJobs.byAction[actionKeep]
	if e.job != nil || len(keepRules) == 0 || !keepRules[0].forJobs || !e.ownedBy(jobKind) {
		return nil
	}
	all := e.facts.jobs
	if all == nil {
		return &match{rule: keepRules[0], truth: undecided, cause: jobUnknown{"the Jobs were not listed"}}
	}
	jobs, missing := all.of(e.pod.Pod)
	for _, job := range jobs {
		if job.keep != nil && !strongest.certain() {
			strongest = &match{rule: job.keep.rule, truth: job.keep.truth, cause: job.keep.cause, found: []detail{fitsJob{job.Name}}}
		}
	}
	problem := all.problem
	if problem == "" && e.pod.CreationTimestamp.After(e.now) {
		problem = "its Job is newer than the list of Jobs"
	}
	if strongest == nil && missing && problem != "" {
		return &match{rule: keepRules[0], truth: undecided, cause: jobUnknown{problem}}
	}
	return strongest
}

// What ties a pod and its Job together.
type (
	goesWithJob  struct{ grounds detail }
	keepsJob     struct{ job string }
	fitsJob      struct{ job string }
	jobUnknown   struct{ problem string }
	keptBy       struct{ keep *rule }
	withinTTL    struct{ ttl time.Duration }
	isUnfinished struct{}
	hasOtherJob  struct{}
)

func (d goesWithJob) String() string { return "goes with its Job: " + d.grounds.String() }
func (d keepsJob) String() string    { return "a keep rule holds it, and with it its Job " + d.job }
func (d fitsJob) String() string     { return "it fits its Job " + d.job }
func (d jobUnknown) String() string  { return d.problem }
func (d keptBy) String() string      { return "the keep rule " + d.keep.name + " holds it" }
func (isUnfinished) String() string  { return "it has not finished" }
func (hasOtherJob) String() string   { return "it belongs to another Job too" }

func (d withinTTL) String() string {
	return "its " + ttlAnnotation + " of " + duration.Format(d.ttl) + " has not passed"
}
