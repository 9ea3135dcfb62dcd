package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"podsweep/internal/text"
)

const (
	// commentBytes leaves a workflow room for a few lines of its own, within
	// the 60,000 characters that are promised.
	commentBytes = 58_000
	// rowsPerList is about what a reviewer reads.
	rowsPerList = 50
	// codeBytes has room for a namespace and a pod's name, or for most errors.
	codeBytes = 600
)

// A comment is GitHub Flavored Markdown of bounded size. Every text from a pod,
// a rules file or a server must pass through code or codeCell.
type comment struct{ blocks []*block }

// A block is a head that always stays, and rows that may be left out.
type block struct {
	head string
	rows []string
	// total counts the rows that there would be with no limit.
	total int
	noun  string
}

func (b *block) String() string {
	s := b.head + strings.Join(b.rows, "")
	if hidden := b.total - len(b.rows); hidden > 0 {
		s += fmt.Sprintf("\n_%s not shown; see `-o json` and the log._\n", text.Count(hidden, "more "+b.noun))
	}
	return s
}

// newComment starts with the verdict, and says which pods it is about.
func newComment(verdict string, success bool, scanned int, cluster *Cluster, now time.Time) *comment {
	c := &comment{}
	c.paragraph("## podsweep: " + verdict)
	if !success {
		c.paragraph("**Do not rely on this result.** Fix the errors, and run it again.")
	}
	pods := "Scanned " + text.Count(scanned, "pod")
	if !now.IsZero() {
		pods += " as of " + now.UTC().Format("2006-01-02 15:04 UTC")
	}
	if cluster != nil {
		c.paragraph(pods + ". Cluster: " + code(cluster.String()))
	} else if success || scanned > 0 {
		c.paragraph(pods + ", from a dump.")
	}
	return c
}

func (c *comment) paragraph(s string) { c.blocks = append(c.blocks, &block{head: s + "\n"}) }

// list adds a heading and the texts, if there are any.
func (c *comment) list(heading, noun string, texts []string) {
	c.add("### "+heading+"\n\n", noun, len(texts), func(i int) string { return "- " + code(texts[i]) + "\n" })
}

// table adds a heading and the first of total rows. A title that ends in a colon
// is that of a column of numbers.
func (c *comment) table(heading, noun string, titles []string, total int, cells func(i int) []string) {
	row := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	var names, rules []string
	for _, title := range titles {
		name := strings.TrimSuffix(title, ":")
		names, rules = append(names, name), append(rules, "---"+title[len(name):])
	}
	c.add("### "+heading+"\n\n"+row(names)+row(rules), noun, total, func(i int) string { return row(cells(i)) })
}

func (c *comment) add(head, noun string, total int, row func(i int) string) {
	if total == 0 {
		return
	}
	b := &block{head: head, total: total, noun: noun}
	for i := range min(total, rowsPerList) {
		b.rows = append(b.rows, row(i))
	}
	c.blocks = append(c.blocks, b)
}

// writeTo shortens the longest block until the whole fits, so that no list
// crowds out another.
func (c *comment) writeTo(w io.Writer) error {
	parts := make([]string, len(c.blocks))
	size := 0
	for i, b := range c.blocks {
		parts[i] = b.String()
		size += len(parts[i]) + 1
	}
	for size > commentBytes {
		// A head is far shorter than its share, so the longest block has rows.
		i := slices.Index(parts, slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) }))
		b, before := c.blocks[i], len(parts[i])
		b.rows = b.rows[:len(b.rows)-1]
		parts[i] = b.String()
		size += len(parts[i]) - before
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

func (c *comment) leftOut(namespaces []leftOut) {
	c.table("Namespaces left out", "namespace", []string{"Namespace", "Reason"}, len(namespaces), func(i int) []string {
		return []string{codeCell(namespaces[i].Namespace), codeCell(namespaces[i].Reason)}
	})
}

// ambiguous hides what parsers disagree on: long runs of backticks, and whether
// a pipe after a backslash ends a table's cell.
var ambiguous = strings.NewReplacer("``", `\x60\x60`, `\|`, `\\x7c`)

// code returns s as a code span. Backslashes would not do: GitHub finds
// mentions, references, emoji and addresses in the rendered text, except in code.
func code(s string) string {
	s = text.Clip(ambiguous.Replace(safe(s)), codeBytes)
	switch {
	case strings.TrimSpace(s) == "":
		return "(none)"
	case strings.Contains(s, "`"):
		return "`` " + s + " ``"
	}
	return "`" + s + "`"
}

// codeCell is code for a table, where a pipe ends the cell even within a span.
func codeCell(s string) string { return strings.ReplaceAll(code(s), "|", `\|`) }
