package survey

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"podsweep/internal/duration"
	"podsweep/internal/text"
)

// jobsPreset is the preset that a draft offers for Jobs.
const jobsPreset = "finished-jobs"

// maxDescribedJobGroups keeps the comment on that preset short: every lone Job is a group.
const maxDescribedJobGroups = 10

// overlapsJobsPreset is like producer.isPartlyCovered, for Jobs.
func (r *Result) overlapsJobsPreset() bool {
	return slices.ContainsFunc(r.Jobs, func(g *JobGroup) bool { return g.overlapsPreset })
}

func (r *Result) draftJobsPreset() string {
	groups := slices.DeleteFunc(slices.Clone(r.Jobs), func(g *JobGroup) bool { return g.Uncovered == g.withoutPreset })
	if len(groups) == 0 || r.overlapsJobsPreset() {
		return ""
	}
	var out strings.Builder
	for _, g := range groups[:min(len(groups), maxDescribedJobGroups)] {
		out.WriteString(r.describe(g.Group, "Job"))
	}
	if more := len(groups) - maxDescribedJobGroups; more > 0 {
		out.WriteString(comment("And " + text.Count(more, "smaller group") + " of Jobs."))
	}
	return out.String() + comment("It removes the Jobs of a series with their pods, and reports the others.") + "  - " + jobsPreset + "\n"
}

func (r *Result) draftJobRules(list *ruleList) {
	// Where groups were joined, some Jobs of a named group may be counted among the others.
	joined := slices.ContainsFunc(r.Jobs, func(g *JobGroup) bool { return g.Basis == ByNothing })
	all, rest, noPreset := 0, false, r.overlapsJobsPreset()
	for _, g := range r.Jobs {
		if all += g.Pods; g.Uncovered == 0 || g.withoutPreset == 0 && !noPreset {
			continue
		}
		comments := r.describe(g.Group, "Job")
		if g.Declared > 0 || g.Owned > 0 && !strings.HasPrefix(g.Producer, cronJobPrefix) {
			comments += comment("An owner or a tool may run such a Job again, so a guard can hold it even from delete.")
		}
		if joined {
			comments += comment(`It may also match some of the "other Jobs".`)
		}
		if g.Basis == ByNothing || !list.add(comments, jobConditions(g)) {
			rest = true
		}
	}
	if rest {
		list.addLast(text.Count(all, "Job"), finishedJobs("other-jobs"))
	}
}

func finishedJobs(name string) conditions {
	return conditions{Name: name, Kind: "Job", Action: "report", Phase: []string{"Succeeded", "Failed"}, OlderThan: duration.Format(finishedFor)}
}

const cronJobPrefix = "CronJob/"

// jobConditions selects the Jobs that producerOfJob puts in a group.
func jobConditions(g *JobGroup) conditions {
	c := finishedJobs(ruleName(g.Producer, "jobs"))
	if g.Basis == ByOwner {
		name, ofCronJob := strings.CutPrefix(g.Producer, cronJobPrefix)
		if c.OwnerKind = "CronJob.batch"; !ofCronJob {
			c.OwnerKind, name = g.Producer, ""
		}
		c.require(mainOwnerCEL("job", c.OwnerKind, name))
		return c
	}
	c.Owner = "none"
	stem, isSeries := strings.CutSuffix(g.Producer, "*")
	if g.Basis == ByGenerateName {
		c.require("job.metadata.?generateName.orValue('') == " + strconv.QuoteToASCII(stem))
		return c
	}
	c.JobName = stem
	c.require("!has(job.metadata.generateName)")
	if isSeries {
		c.JobName = startsWithGlob(stem)
		c.require("job.metadata.name.matches(" + strconv.QuoteToASCII("^"+regexp.QuoteMeta(stem)+"[^-.]*$") + ")")
	}
	return c
}
