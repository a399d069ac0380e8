package render

import (
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

const notRun = "not run"

// legend explains each word and mark that a cell can hold.
var legend = []fact{
	{string(reports.Pass), "every check ran, and none gave an error or a warning"},
	{string(reports.Warn), "warnings, such as objects left behind, but no error"},
	{string(reports.Fail), "at least one error"},
	{string(reports.Inconclusive), "no error, but a check lacked evidence or the run was cut short"},
	{notRun, "nothing is known"},
	{goesBackMark, "within the version skew policy, but upstream supports no path that goes back"},
	{outsideSkewMark, "outside the version skew policy"},
}

const (
	goesBackMark    = "†"
	outsideSkewMark = "‡"
)

// grid lays a matrix out with a row for each scenario, variant and backend, and a column for each pair of versions.
type grid struct {
	rows, columns []string
	cells         map[[2]string]reports.Cell
}

func newGrid(m *reports.Matrix) grid {
	g := grid{cells: map[[2]string]reports.Cell{}}
	for _, cell := range m.Cells {
		row, column := rowName(cell), path(cell.From, cell.To)
		if !slices.Contains(g.rows, row) {
			g.rows = append(g.rows, row)
		}
		if !slices.Contains(g.columns, column) {
			g.columns = append(g.columns, column)
		}
		g.cells[[2]string{row, column}] = cell
	}
	return g
}

func rowName(c reports.Cell) string {
	return fmt.Sprintf("%s (%s)", Name(c.Scenario, c.Variant), c.Backend)
}

// layOut gives a grid's header, and its rows with each cell in the form that show makes.
func layOut[T any](g grid, name func(string) T, show func(reports.Cell) T) (header []string, rows [][]T) {
	for _, row := range g.rows {
		line := []T{name(row)}
		for _, column := range g.columns {
			line = append(line, show(g.cells[[2]string{row, column}]))
		}
		rows = append(rows, line)
	}
	return append([]string{"Scenario"}, g.columns...), rows
}

func cellText(c reports.Cell) string {
	switch {
	case c.Started.IsZero():
		return notRun
	case !c.WithinSkew:
		return string(c.Verdict) + " " + outsideSkewMark
	case !c.UpstreamSupported:
		return string(c.Verdict) + " " + goesBackMark
	}
	return string(c.Verdict)
}

// MatrixTable writes a matrix for a terminal, with the rules behind each verdict other than a pass.
func MatrixTable(w io.Writer, m *reports.Matrix, style Style) error {
	s := &screen{Style: style}
	header, rows := layOut(newGrid(m),
		func(name string) span { return span{text: name} },
		func(c reports.Cell) span { return span{cellText(c), verdictColours[c.Verdict]} })
	s.table("", header, rows)
	for _, entry := range legend {
		isMark := entry.label == goesBackMark || entry.label == outsideSkewMark
		if isMark && slices.ContainsFunc(m.Cells, func(c reports.Cell) bool { return strings.HasSuffix(cellText(c), entry.label) }) {
			s.line(span{entry.label + " " + entry.text, faint})
		}
	}
	for _, cell := range m.Cells {
		if cell.Started.IsZero() || cell.Verdict == reports.Pass {
			continue
		}
		s.heading(fmt.Sprintf("%s, %s", rowName(cell), path(cell.Versions...)))
		for _, f := range cell.Findings {
			if f.Severity != reports.Note {
				s.paragraph(span{fmt.Sprintf("  %-8s", f.Severity), severityColours[f.Severity]}, f.Rule+" "+briefFinding(f))
			}
		}
		if cell.Reason != "" {
			s.paragraph(span{"  unknown ", magenta}, cell.Reason)
		}
	}
	return s.writeTo(w)
}

func briefFinding(f reports.BriefFinding) string {
	text := fmt.Sprintf("at step %d", f.Step)
	if f.Resolved {
		text += ", gone by the end"
	}
	text += ": " + f.Message
	if len(f.Objects) > 0 {
		text += " (" + briefly(objectNames(f.Objects)) + ")"
	}
	return text
}

// MatrixMarkdown writes a matrix as a page for a documentation site. Its links lead to the runs' reports.
func MatrixMarkdown(w io.Writer, m *reports.Matrix) error {
	p := &page{}
	p.add("# Support matrix")
	p.add("What Switchback observed on each path, in runs from %s.", m.Started.UTC().Format(timeLayout))
	if m.Interrupted {
		p.add("The runs were interrupted.")
	}
	p.table(layOut(newGrid(m), markdown, func(c reports.Cell) string { return markdown(cellText(c)) }))
	var items []string
	for _, entry := range legend {
		items = append(items, fmt.Sprintf("**%s**: %s", entry.label, entry.text))
	}
	p.list(items)
	for _, cell := range m.Cells {
		if !cell.Started.IsZero() {
			p.cell(cell)
		}
	}
	return p.writeTo(w)
}

func (p *page) cell(c reports.Cell) {
	p.add("## %s, %s: %s", rowName(c), path(c.Versions...), string(c.Verdict))
	about := markdown(policy(c.WithinSkew, c.UpstreamSupported))
	if len(c.Simulated) > 0 {
		about += " Simulated: " + markdown(strings.Join(c.Simulated, ", ")) + "."
	}
	if c.Folder != "" {
		about += fmt.Sprintf(" [Full report](%s).", &url.URL{Path: c.Folder + "/report.md"})
	}
	p.addMarkdown(about)
	var items []string
	for _, f := range c.Findings {
		items = append(items, fmt.Sprintf("**%s** %s", markdown(string(f.Severity)), markdown(f.Rule+" "+briefFinding(f))))
	}
	if c.Rollback == reports.Yes || c.Rollback == reports.No {
		items = append(items, "**rollback possible:** "+string(c.Rollback))
	}
	if c.Reason != "" {
		items = append(items, "**not conclusive:** "+markdown(c.Reason))
	}
	p.list(items)
	if c.Command != "" {
		p.addMarkdown(codeBlock(c.Command))
	}
}
