package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"podsweep/internal/duration"
	"podsweep/internal/survey"
	"podsweep/internal/terminal"
)

const (
	widestBar, narrowestBar = 12, 5
	widestProducer          = 48
	// A name that is cut shorter than this says little.
	narrowestProducer, narrowestExample = 12, 28
)

// A surveyColumn has a title, and a cell for each group.
type surveyColumn struct {
	title string
	cell  func(*survey.Group) string
	// colour may be nil.
	colour func(*survey.Group) terminal.Colour
	right  bool
	width  int
}

func (c *surveyColumn) fit(text string) string {
	if c.right {
		return runewidth.FillLeft(text, c.width)
	}
	return pad(shorten(text, c.width), c.width)
}

// writeGroups gives each group one line, if there is room. What does not fit
// goes on the lines below it.
func (r Survey) writeGroups(p printer, groups []*survey.Group) {
	column := func(title string, right bool, cell func(*survey.Group) string) *surveyColumn {
		c := &surveyColumn{title: title, cell: cell, right: right, width: width(title)}
		for _, g := range groups {
			c.width = max(c.width, width(cell(g)))
		}
		return c
	}
	pods := column("PODS", true, func(g *survey.Group) string { return strconv.Itoa(g.Pods) })
	producer := column("PRODUCER", false, func(g *survey.Group) string { return safe(g.Producer) })
	size := &surveyColumn{width: widestBar, colour: coverageColour}
	// The bars of both tables have one scale.
	size.cell = func(g *survey.Group) string { return bar(g.Pods, r.Groups[0].Pods, size.width) }
	columns := []*surveyColumn{
		pods, size, producer,
		column("STATE", false, func(g *survey.Group) string { return string(g.State) }),
		column("OLDEST", true, func(g *survey.Group) string { return duration.Age(r.Now.Sub(g.Oldest)) }),
		column("NEW/DAY", true, arrivals),
	}
	if r.HasRules {
		uncovered := column("UNCOVERED", true, func(g *survey.Group) string { return strconv.Itoa(g.Uncovered) })
		uncovered.colour, columns = coverageColour, append(columns, uncovered)
	}
	spare := func() int {
		n := p.Width + len(gap)
		for _, c := range columns {
			n -= c.width + len(gap)
		}
		return n
	}
	if p.IsTerminal() {
		producer.width = min(producer.width, widestProducer)
		size.width = max(narrowestBar, size.width+min(spare(), 0))
		producer.width = max(min(narrowestProducer, producer.width), producer.width+min(spare(), 0))
	}
	// add takes a column if at least so much of it fits.
	add := func(c *surveyColumn, least int) bool {
		if p.IsTerminal() {
			if spare()-len(gap) < min(least, c.width) {
				return false
			}
			c.width = min(c.width, spare()-len(gap))
		}
		columns = append(columns, c)
		return true
	}
	where := column("NAMESPACES", false, namespacesOf)
	holds := column("HOLDS", false, func(g *survey.Group) string { return cmp.Or(heldBy(g), "only quota") })
	hasWhere := add(where, where.width)
	hasHolds := hasWhere && add(holds, holds.width)
	hasExample := hasHolds && add(column("EXAMPLE", false, exampleOf), narrowestExample)

	var cells []string
	for _, c := range columns {
		cells = append(cells, c.fit(c.title))
	}
	p.line(p.Paint(terminal.Bold, strings.TrimRight(strings.Join(cells, gap), " ")))
	indent := pods.width + size.width + 2*len(gap)
	below := func(line string) { p.line(strings.Repeat(" ", indent) + p.Paint(terminal.Faint, line)) }
	room := max(p.Width-indent, narrowestExample)
	for _, g := range groups {
		for i, c := range columns {
			if cells[i] = c.fit(c.cell(g)); c.colour != nil {
				cells[i] = p.Paint(c.colour(g), cells[i])
			}
		}
		p.line(strings.Join(cells, gap))
		if !hasExample {
			start := "for example "
			if !hasWhere {
				start = "in " + shorten(namespacesOf(g), room/2) + "; " + start
			}
			below(start + shorten(exampleOf(g), max(room-width(start), 2)))
		}
		if held := heldBy(g); held != "" && !hasHolds {
			for _, line := range p.wrap("holds "+held, indent) {
				below(line)
			}
		}
	}
}

func coverageColour(g *survey.Group) terminal.Colour {
	if g.Uncovered == 0 {
		return terminal.Green
	}
	return terminal.Yellow
}

// bar draws in eighths of a column, and never nothing.
func bar(pods, most, columns int) string {
	// In East Asian locales a block takes two columns.
	eighths := max(1, pods*8*(columns/width("█"))/most)
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

func arrivals(g *survey.Group) string {
	switch {
	case g.ArrivalsPerDay < 0.1:
		return "<0.1"
	case g.ArrivalsPerDay < 9.95:
		return fmt.Sprintf("%.1f", g.ArrivalsPerDay)
	}
	return fmt.Sprintf("%.0f", g.ArrivalsPerDay)
}

// namespacesOf names the one with the most pods, and the second if it is the last.
func namespacesOf(g *survey.Group) string {
	first := safe(g.Namespaces[0].Namespace)
	if len(g.Namespaces) == 1 {
		return first
	}
	if both := first + ", " + safe(g.Namespaces[1].Namespace); len(g.Namespaces) == 2 && width(both) <= 20 {
		return both
	}
	return fmt.Sprintf("%s +%d", first, len(g.Namespaces)-1)
}

func heldBy(g *survey.Group) string { return strings.Join(holdingsOf(g).besidesQuota(), ", ") }

// exampleOf leaves out the namespace if the group has only one.
func exampleOf(g *survey.Group) string {
	if len(g.Namespaces) == 1 {
		return safe(strings.TrimPrefix(g.Examples[0], g.Namespaces[0].Namespace+"/"))
	}
	return safe(g.Examples[0])
}
