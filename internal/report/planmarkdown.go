package report

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"podsweep/internal/text"
	"podsweep/sweep"
)

// The sections of a comparison.
const (
	newlyRemoved     = "Newly removed"
	removedOtherwise = "Removed in another way"
	noLongerRemoved  = "No longer removed"
	stillStaying     = "Staying for another reason"
)

// A section is the pods, or the Jobs, with one outcome or one kind of difference.
type section struct {
	title, noun string
	count       int
	// byRule has the oldest pods first.
	byRule map[string][]*sweep.Pod
}

// WriteMarkdown writes a plan or a comparison as a pull request comment.
func (r Report) WriteMarkdown(w io.Writer) error {
	s, jobs, pods := r.summary(), sectionsOf(r.Jobs, jobKind), sectionsOf(r.Pods, "pod")
	sections := slices.Concat(jobs, pods)
	c := newComment(r.verdict(sections), s.Success, r.Scanned, r.Cluster, r.Now)
	if r.showsJobs() {
		c.paragraph("Also scanned " + text.Count(r.JobsScanned, jobKind) + ".")
	}
	if s.Success && r.Scanned+r.JobsScanned == 0 {
		c.paragraph("**No pod was scanned, so this does not test the rules.**")
	}
	c.list("Errors", "error", s.Errors)
	c.list("Missing permissions", "permission", describePermissions(r.Missing))
	c.advice(r.Advice)
	c.countsByRule("Jobs by rule", jobs)
	c.countsByRule("Pods by rule", pods)
	c.protected(r)
	c.namespaces(r)
	for _, section := range sections {
		c.section(section, r.Compared)
	}
	if unused := r.unusedRules(); !r.Compared && s.Success && len(unused) > 0 {
		c.paragraph(text.Count(len(unused), "rule") + " with no " + r.nouns() + ": " + code(strings.Join(unused, ", ")))
	}
	c.leftOut(s.NamespacesLeftOut)
	return c.writeTo(w)
}

// sectionsOf returns those that are not empty, with removals first.
func sectionsOf(records []*sweep.Pod, noun string) (sections []*section) {
	titles := []string{newlyRemoved, removedOtherwise, noLongerRemoved, stillStaying}
	for _, outcome := range sweep.Outcomes() {
		titles = append(titles, string(outcome))
	}
	for _, title := range titles {
		sections = append(sections, &section{title: title, noun: noun, byRule: map[string][]*sweep.Pod{}})
	}
	for _, pod := range records {
		s, rule := sections[slices.Index(titles, sectionOf(pod))], pod.Rule
		if rule == "" && pod.Was != nil {
			rule = pod.Was.Rule
		}
		s.count++
		s.byRule[rule] = append(s.byRule[rule], pod)
	}
	return slices.DeleteFunc(sections, func(s *section) bool { return s.count == 0 })
}

func sectionOf(pod *sweep.Pod) string {
	if pod.Was == nil {
		return string(pod.Outcome)
	}
	switch goes, went := pod.Outcome == sweep.WouldDelete, pod.Was.Outcome == sweep.WouldDelete; {
	case goes && went:
		return removedOtherwise
	case goes:
		return newlyRemoved
	case went:
		return noLongerRemoved
	}
	return stillStaying
}

func (r Report) verdict(sections []*section) string {
	var verdict string
	switch removed := r.tally(sweep.WouldDelete); {
	case !r.Succeeded() && r.Compared:
		return "the comparison failed"
	case !r.Succeeded():
		return "the plan failed"
	case r.Compared:
		var counts []string
		for _, s := range sections {
			counts = append(counts, text.Count(s.count, s.noun)+" "+strings.ToLower(s.title))
		}
		verdict = cmp.Or(strings.Join(counts, ", "), "no verdict differs")
	case removed.total() == 0:
		verdict = "no " + r.nouns() + " would be removed"
	default:
		verdict = removed.String() + " would be removed"
	}
	if later := r.tally(sweep.Deferred); later.total() > 0 {
		verdict += " now, and " + r.cell(later) + " in later runs"
	}
	if n := len(describePermissions(r.Missing)); n > 0 {
		verdict += "; this account lacks " + text.Count(n, "permission")
	}
	if n := len(r.Warnings); n > 0 {
		verdict += "; " + text.Count(n, "warning")
	}
	return verdict
}

// countsByRule has a column for each section, and the rules that remove most first.
func (c *comment) countsByRule(heading string, sections []*section) {
	titles, counts := []string{"Rule"}, map[string][]int{}
	for i, s := range sections {
		titles = append(titles, s.title+":")
		for rule, pods := range s.byRule {
			if counts[rule] == nil {
				counts[rule] = make([]int, len(sections))
			}
			counts[rule][i] = len(pods)
		}
	}
	rules := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(slices.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	c.table(heading, "rule", titles, len(rules), func(i int) []string {
		cells := []string{codeCell(rules[i])}
		for _, n := range counts[rules[i]] {
			cells = append(cells, strconv.Itoa(n))
		}
		return cells
	})
}

func (c *comment) section(s *section, compared bool) {
	titles, shown := []string{"Pod", "Rule", "Reason"}, s.sample()
	if compared {
		titles = slices.Insert(titles, 1, "Change")
	}
	if s.noun == jobKind {
		titles = slices.Replace(titles, 0, 1, jobKind, "Pods:")
	}
	c.table(s.title+": "+text.Count(s.count, s.noun), s.noun, titles, s.count, func(i int) []string {
		pod := shown[i]
		cells := []string{codeCell(pod.Namespace + "/" + pod.Name), codeCell(pod.Rule), codeCell(pod.Reason())}
		if compared {
			if pod.Was.Rule != pod.Rule {
				cells[1] = codeCell(pod.Was.Rule) + " → " + cells[1]
			}
			cells = slices.Insert(cells, 1, comparedOutcome(pod.Was)+" → "+comparedOutcome(pod))
		}
		if pod.IsJob() {
			cells = slices.Insert(cells, 1, strconv.Itoa(pod.PodCount()))
		}
		return cells
	})
}

// sample takes the oldest pods of each rule in turn, so that one rule's backlog
// does not hide the single pod of another. The rules with few pods come first.
func (s *section) sample() (pods []*sweep.Pod) {
	rules := slices.SortedFunc(maps.Keys(s.byRule), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(s.byRule[a]), len(s.byRule[b])), cmp.Compare(a, b))
	})
	for i, rule := range rules {
		room, others := rowsPerList-len(pods), len(rules)-i
		share := (room + others - 1) / others
		pods = append(pods, s.byRule[rule][:min(share, len(s.byRule[rule]))]...)
	}
	return pods
}
