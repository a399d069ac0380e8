package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

var actionColours = map[action]colour{noAction: green, cleanUp: green, actFirst: red, incomplete: magenta, notTried: faint}

// Table writes for a terminal what the overview says, and which runs hold no answer.
func (s *Site) Table(w io.Writer, style Style) error {
	text, m := &styledText{Style: style}, s.Matrix
	for _, one := range s.moves {
		text.line(span{one.Title(), bold}, span{text: ": "}, span{string(one.Action()), actionColours[one.Action()]})
		for _, reason := range one.brief() {
			text.paragraph(span{text: "  - "}, reason)
		}
	}
	text.line()
	text.paragraph(span{}, s.tally()+".")
	open := where(m.OwnCells(), func(c reports.Cell) bool { return c.Ran() && !c.Conclusive })
	for _, line := range firstOf(mapSlice(open, func(c reports.Cell) string { return c.Title() + ": " + c.Reason }), summaryObjects) {
		text.paragraph(span{"  no answer ", magenta}, line)
	}
	for _, notice := range notices(m) {
		text.line(span{notice, magenta})
	}
	if m.Baseline != nil {
		text.line()
		text.changes(m)
	}
	return text.writeTo(w)
}

// brief is what a cell of the overview says under its action.
func (m *move) brief() []string { return append(m.Reasons(), m.Caveats()...) }

// Caveats qualify the action. kubeadm is named on the way back alone, which upstream does not support.
func (m *move) Caveats() (caveats []string) {
	if used := m.IfUsed(); used != "" {
		caveats = append(caveats, used)
	}
	if m.Direction == reports.Back && len(m.tried()) > 0 && !m.triedRealNodes() {
		caveats = append(caveats, "not tried with kubeadm")
	}
	return caveats
}

// Markdown writes the site as one page for a documentation site. Its links lead to the badges and the runs' reports.
func (s *Site) Markdown(w io.Writer) error {
	p := &page{}
	p.add("# %s", matrixTitle(s.Matrix))
	p.overview(s, func(m *move) string { return fmt.Sprintf("[%s](#%s)", markdown(m.Title()), headingAnchor(m.Title())) })
	for _, up := range s.pairs() {
		p.move(up)
		p.move(up.Other)
	}
	p.add("## Every run")
	p.addMarkdown(strings.Join(mapSlice(familyBadges(s.Matrix), func(b Badge) string {
		return fmt.Sprintf("![%s](%s)", markdown(b.label+": "+b.message), b.Path)
	}), "\n"))
	p.runs(s.Matrix, func(c reports.Cell) string {
		if target := link(c, "report.md"); target != "" {
			return fmt.Sprintf("[%s](%s)", cellText(c), target)
		}
		return cellText(c)
	})
	return p.writeTo(w)
}

// Summary writes the two tables of that page without links, for the summary of a CI job.
func (s *Site) Summary(w io.Writer) error {
	p := &page{}
	p.add("# %s", matrixTitle(s.Matrix))
	p.overview(s, func(m *move) string { return markdown(m.Title()) })
	p.add("## Every run")
	p.runs(s.Matrix, cellText)
	return p.writeTo(w)
}

// ChangesSummary writes how a matrix differs from its baseline, and its verdicts, for the summary of a CI job. It needs no results.
func ChangesSummary(w io.Writer, m *reports.Matrix) error {
	p := &page{}
	p.add("# %s", matrixTitle(m))
	p.changes(m)
	p.add("## Every run")
	p.runs(m, cellText)
	return p.writeTo(w)
}

func (p *page) overview(s *Site, name func(*move) string) {
	p.add("What Switchback observed on each path, in runs from %s.", s.Matrix.Started.UTC().Format(timeLayout))
	for _, notice := range notices(s.Matrix) {
		p.add("**%s**", notice)
	}
	var rows [][]string
	for _, up := range s.pairs() {
		for _, m := range []*move{up, up.Other} {
			rows = append(rows, []string{name(m), "**" + string(m.Action()) + "**", markdown(strings.Join(m.brief(), "; "))})
		}
	}
	p.table([]string{"Path", "What to do", "Why"}, rows)
	p.list(mapSlice(actions, func(a action) string { return fmt.Sprintf("**%s**: %s", a, a.Meaning()) }))
	p.changes(s.Matrix)
}

func cellText(c reports.Cell) string {
	switch {
	case c.Scenario == "":
		return "not in this matrix"
	case c.Flaky:
		return string(cellStatus(c)) + " (flaky)"
	}
	return string(cellStatus(c))
}

// runs adds a row for each scenario, variant and backend, and a column for each pair of versions.
func (p *page) runs(m *reports.Matrix, show func(reports.Cell) string) {
	name := func(c reports.Cell) string { return fmt.Sprintf("%s (%s)", Name(c.Scenario, c.Variant), c.Backend) }
	pair := func(c reports.Cell) string { return c.From + " and " + c.To }
	columns := unique(mapSlice(m.Cells, pair))
	p.add("Each verdict is on a scenario's whole path between two versions, which may go up and back.")
	p.table(append([]string{"Scenario"}, columns...), mapSlice(groupBy(m.Cells, name), func(cells []reports.Cell) []string {
		row := make([]reports.Cell, len(columns))
		for _, cell := range cells {
			row[slices.Index(columns, pair(cell))] = cell
		}
		return append([]string{markdown(name(cells[0]))}, mapSlice(row, show)...)
	}))
	meanings := mapSlice(statuses, func(s status) string { return fmt.Sprintf("**%s**: %s", s, s.Meaning()) })
	p.list(append(meanings, "**flaky**: "+flakyMeaning))
}
