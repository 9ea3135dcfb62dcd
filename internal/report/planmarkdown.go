package report

import (
	"cmp"
	"fmt"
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

// A section is the pods with one outcome, or with one kind of difference.
type section struct {
	title string
	pods  int
	// byRule has the oldest pods first.
	byRule map[string][]*sweep.Pod
}

// WriteMarkdown writes a plan or a comparison as a pull request comment.
func (r Report) WriteMarkdown(w io.Writer) error {
	s, sections := r.summary(), r.sections()
	c := newComment(r.verdict(sections), s.Success, r.Scanned, r.Cluster, r.Now)
	if s.Success && r.Scanned == 0 {
		c.paragraph("**No pod was scanned, so this does not test the rules.**")
	}
	c.list("Errors", "error", s.Errors)
	c.list("Missing permissions", "permission", describePermissions(r.Missing))
	c.advice(r.Advice)
	c.countsByRule(sections)
	c.protected(r)
	c.namespaces(r)
	for _, section := range sections {
		c.pods(section, r.Compared)
	}
	unused := slices.DeleteFunc(slices.Clone(r.Rules), func(rule string) bool { return s.Rules[rule] > 0 || r.isKeepRule(rule) })
	if !r.Compared && s.Success && len(unused) > 0 {
		c.paragraph(text.Count(len(unused), "rule") + " with no pod: " + code(strings.Join(unused, ", ")))
	}
	c.leftOut(s.NamespacesLeftOut)
	return c.writeTo(w)
}

// sections returns those that have pods, with removals first.
func (r Report) sections() (sections []*section) {
	titles := []string{newlyRemoved, removedOtherwise, noLongerRemoved, stillStaying}
	for _, outcome := range sweep.Outcomes() {
		titles = append(titles, string(outcome))
	}
	for _, title := range titles {
		sections = append(sections, &section{title: title, byRule: map[string][]*sweep.Pod{}})
	}
	for _, pod := range r.Pods {
		s, rule := sections[slices.Index(titles, sectionOf(pod))], pod.Rule
		if rule == "" && pod.Was != nil {
			rule = pod.Was.Rule
		}
		s.pods++
		s.byRule[rule] = append(s.byRule[rule], pod)
	}
	return slices.DeleteFunc(sections, func(s *section) bool { return s.pods == 0 })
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
	switch removed := r.Count(sweep.WouldDelete); {
	case !r.Succeeded() && r.Compared:
		return "the comparison failed"
	case !r.Succeeded():
		return "the plan failed"
	case r.Compared:
		var counts []string
		for _, s := range sections {
			counts = append(counts, text.Count(s.pods, "pod")+" "+strings.ToLower(s.title))
		}
		verdict = cmp.Or(strings.Join(counts, ", "), "no verdict differs")
	case removed == 0:
		verdict = "no pod would be removed"
	default:
		verdict = text.Count(removed, "pod") + " would be removed"
	}
	if n := r.Count(sweep.Deferred); n > 0 {
		verdict += fmt.Sprintf(" now, and %d in later runs", n)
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
func (c *comment) countsByRule(sections []*section) {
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
	c.table("Pods by rule", "rule", titles, len(rules), func(i int) []string {
		cells := []string{codeCell(rules[i])}
		for _, n := range counts[rules[i]] {
			cells = append(cells, strconv.Itoa(n))
		}
		return cells
	})
}

func (c *comment) pods(s *section, compared bool) {
	titles, shown := []string{"Pod", "Rule", "Reason"}, s.sample()
	if compared {
		titles = slices.Insert(titles, 1, "Change")
	}
	c.table(s.title+": "+text.Count(s.pods, "pod"), "pod", titles, s.pods, func(i int) []string {
		pod := shown[i]
		cells := []string{codeCell(pod.Namespace + "/" + pod.Name), codeCell(pod.Rule), codeCell(pod.Reason())}
		if compared {
			if pod.Was.Rule != pod.Rule {
				cells[1] = codeCell(pod.Was.Rule) + " → " + cells[1]
			}
			cells = slices.Insert(cells, 1, comparedOutcome(pod.Was)+" → "+comparedOutcome(pod))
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
