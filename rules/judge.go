package rules

import (
	"cmp"
	"slices"
	"time"

	"podsweep/internal/podstate"
)

// A judgement is what the rules and the guards make of one pod by itself.
type judgement struct {
	conclusion
	// wants lists the look-ups that could change the judgement.
	wants []Lookup
	// heldUntil is when time alone ends the guard that holds the pod, if it ever does.
	heldUntil time.Time
	// ranks has an entry for each newest rule under which the pod competes.
	ranks []rankEntry

	// These are for a Job: the keep rule that holds its pods too, or might, and
	// its conclusion if something later holds it.
	keepsPods *match
	report    *conclusion
	// hold is for a pod whose Job is due.
	hold podHold
}

// judge decides about one pod or Job, in four steps: the strongest force, delete or
// report rule; the keep rules; the guards; and a report on a guarded pod. Only
// newest is left, to the ranking.
func (e *evaluation) judge() judgement {
	var j judgement
	strongest, uncertain, wants := e.strongestMatch()
	j.wants = wants

	if strongest == nil && !e.rules.ranks && e.job == nil {
		return j
	}

	keep := e.keepMatches()
	// A pod that may soon be gone must not push another one out of the newest.
	if !uncertain && keep.undecided == nil && !e.pod.Terminating() {
		j.ranks = keep.ranks
	}
	if keep.mayRank || strongest != nil && keep.holds == nil || e.job != nil {
		j.wants = append(j.wants, keep.wants...)
	}
	if e.job != nil {
		j.keepsPods = keep.ofPods()
	}
	if strongest == nil {
		return j
	}
	if keep.holds != nil {
		j.conclusion = conclusion{decision: Keep, rule: keep.holds.rule, since: strongest.since, grounds: keptByRule{keep.holds.rule, strongest.rule, keep.holds.found}}
		j.protected = strongest.certain() && strongest.rule.action.removes()
		return j
	}

	guard := e.guardFor(strongest, strongest.certain() && keep.undecided == nil)
	j.conclusion, j.wants = e.conclude(strongest, guard, keep.undecided), append(j.wants, guard.wants...)
	j.heldUntil = guard.turnsAt
	if misspelled, ok := guard.found.(entryMisspelled); ok {
		j.warning = misspelled
	}
	// Neither a guard nor a removing rule that is undecided hides a report.
	held := j.decision == Keep || j.decision == Block && j.undecided
	if keep.undecided == nil && (held || e.job != nil && j.decision.Removes()) {
		m, wants := e.firstMatch(e.rules.byAction[actionReport])
		if j.wants = append(j.wants, wants...); m.certain() {
			j.report = &conclusion{decision: Report, rule: m.rule, since: m.since, grounds: e.matched(m)}
		}
		if held && j.report != nil {
			j.conclusion = j.reportedBy(*j.report)
		}
	}
	return j
}

func (c conclusion) reportedBy(report conclusion) conclusion {
	c.grounds = reportedInstead{report.grounds, c.rule, c.grounds, c.decision == Keep}
	c.decision, c.rule, c.since = Report, report.rule, report.since
	return c
}

// guardFor applies the guards to a match. They may look something up only for a
// pod that is otherwise due, since no answer could release any other.
func (e *evaluation) guardFor(m *match, due bool) finding {
	if due {
		guard := e.guardAgainst(m.rule.action)
		if guard.truth == no && m.rule.action.removes() {
			return e.markedAbove(m.rule.action, m.since)
		}
		return guard
	}
	withoutLookups := *e
	withoutLookups.facts.Find, withoutLookups.facts.Optional = nil, false
	guard := withoutLookups.guardAgainst(m.rule.action)
	guard.wants = nil
	return guard
}

// strongestMatch returns the force, delete or report rule that decides about
// the pod, or nil. It is uncertain if that rests on something undecided.
func (e *evaluation) strongestMatch() (strongest *match, uncertain bool, wants []Lookup) {
	// A force rule that a guard or a finalizer stops still beats a delete rule,
	// even if it only might match. Otherwise a failed look-up would remove more.
	var stopped, mightForce *match
	for _, r := range e.rules.byAction[actionForce] {
		m := e.match(r)
		if m == nil {
			continue
		}
		wants = append(wants, m.wants...)
		allowed := e.guardAgainst(actionForce).truth == no && len(e.unlistedFinalizers(r)) == 0
		switch {
		case allowed && m.certain():
			return m, false, wants
		case allowed:
			mightForce = cmp.Or(mightForce, m)
		case stopped == nil || m.truth > stopped.truth:
			stopped = m
		}
	}
	if stopped != nil {
		return stopped, !stopped.certain() || mightForce != nil, wants
	}

	strongest, more := e.firstMatch(e.rules.byAction[actionDelete])
	wants = append(wants, more...)
	if !strongest.certain() {
		strongest = cmp.Or(mightForce, strongest)
	}
	if strongest == nil {
		strongest, more = e.firstMatch(e.rules.byAction[actionReport])
		wants = append(wants, more...)
	}
	return strongest, strongest != nil && !strongest.certain(), wants
}

// conclude turns the strongest match into a decision. An undecided guard holds
// the pod too, and so does mayKeep, a keep rule that is undecided.
func (e *evaluation) conclude(m *match, guard finding, mayKeep *match) conclusion {
	c := conclusion{rule: m.rule, since: m.since}
	// The guard's open question is then the rule's own, which must show as blocked.
	ownerUnread := guard.truth == undecided && !m.certain() && m.rule.asksFinished
	switch {
	case guard.truth != no && !ownerUnread:
		c.decision, c.grounds, c.undecided = Keep, guard.found, guard.truth == undecided
		if c.undecided && !m.certain() {
			c.grounds = guardAndRuleUndecided{guard.found, m.cause}
		}
	case mayKeep != nil:
		c.decision, c.grounds, c.undecided = Block, keepUndecided{mayKeep.rule, mayKeep.cause}, m.rule.action.removes()
	case !m.certain():
		c.decision, c.grounds, c.undecided = Block, ruleUndecided{m.cause}, m.rule.action.removes()
	case m.rule.action == actionReport:
		c.decision, c.grounds = Report, e.matched(m)
	case m.rule.action == actionForce && len(e.unlistedFinalizers(m.rule)) > 0:
		c.decision, c.grounds = Block, finalizersNotListed(e.unlistedFinalizers(m.rule))
	default:
		c.decision, c.grounds, c.unknownController = e.removalBy(m.rule.action), e.matched(m), e.unknownController(m.rule)
		c.restartsJob = c.decision == Evict && e.ownedBy(jobKind) && m.rule.allowsOwnerAtWork()
	}
	return c
}

func (e *evaluation) removalBy(a action) Decision {
	switch {
	case e.job != nil:
		return Delete
	case a == actionForce:
		return Force
	case e.pod.Phase&podstate.MayBeRunning != 0:
		return Evict
	default:
		return Delete
	}
}

// unlistedFinalizers returns the pod's finalizers that r may not take off.
func (e *evaluation) unlistedFinalizers(r *rule) []string {
	return slices.DeleteFunc(slices.Clone(e.pod.Finalizers), func(name string) bool {
		return slices.Contains(r.removeFinalizers, name)
	})
}

// keepResult is what the keep rules make of a pod.
type keepResult struct {
	// holds is the first rule without newest that matches. undecided is the
	// first rule of either sort that might.
	holds, undecided *match
	ranks            []rankEntry
	// mayRank is true if a newest rule matches or might. Other pods then depend
	// on this one, so its look-ups matter even if its own verdict is certain.
	mayRank bool
	wants   []Lookup
}

func (e *evaluation) keepMatches() (keep keepResult) {
	for _, r := range e.rules.byAction[actionKeep] {
		m := e.match(r)
		if m == nil {
			continue
		}
		keep.mayRank = keep.mayRank || r.newest > 0
		switch {
		case !m.certain():
			keep.undecided, keep.wants = cmp.Or(keep.undecided, m), append(keep.wants, m.wants...)
		case r.newest > 0:
			keep.ranks = append(keep.ranks, e.rankEntry(m, keep.holds != nil))
		default:
			keep.holds = cmp.Or(keep.holds, m)
		}
	}
	if m := e.keptWithJob(); m.certain() {
		keep.holds = cmp.Or(keep.holds, m)
	} else {
		keep.undecided = cmp.Or(keep.undecided, m)
	}
	return keep
}

// ofPods returns the match that holds the pods of a Job too, or might.
func (keep keepResult) ofPods() *match {
	for _, m := range []*match{keep.holds, keep.undecided} {
		if m != nil && m.rule.forJobs {
			return m
		}
	}
	return nil
}
