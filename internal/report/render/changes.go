package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

func matrixTitle(m *reports.Matrix) string { return Line(cmp.Or(m.Title, "Support matrix")) }

// notices say why a matrix is not whole.
func notices(m *reports.Matrix) []string {
	var texts []string
	if m.Interrupted {
		texts = append(texts, "The runs were interrupted.")
	}
	if m.Shard.Count > 0 {
		texts = append(texts, fmt.Sprintf("This is shard %d of %d. The other shards' cells show as not run.", m.Shard.Index, m.Shard.Count))
	}
	if len(m.MissingShards) > 0 {
		numbers := mapSlice(m.MissingShards, strconv.Itoa)
		texts = append(texts, fmt.Sprintf("Missing shards: %s. Their cells show as not run.", strings.Join(numbers, ", ")))
	}
	return texts
}

// change describes how a cell differs from the baseline.
type change struct {
	Regression     bool
	Headline, Link string
	Details        []string
}

// changesOf puts the regressions first.
func changesOf(m *reports.Matrix) []change {
	var regressions, others []change
	for _, cell := range where(m.Cells, func(c reports.Cell) bool { return c.Change != nil }) {
		c := change{Regression: cell.Change.Regression, Link: link(cell, RunPageName)}
		c.Headline = Line(fmt.Sprintf("%s: %s, and was %s", cell.Title(), cell.Verdict, cell.Change.Was))
		if cell.Verdict == cell.Change.Was {
			c.Headline = Line(fmt.Sprintf("%s: still %s", cell.Title(), cell.Verdict))
		}
		if cell.Flaky {
			c.Headline += " (flaky)"
		}
		for _, f := range cell.Change.New {
			c.Details = append(c.Details, Line("new "+fullFinding(f)))
		}
		for _, f := range cell.Change.Gone {
			c.Details = append(c.Details, Line("gone: "+fullFinding(f)))
		}
		if cell.Reason != "" {
			c.Details = append(c.Details, Line("not conclusive: "+cell.Reason))
		}
		if c.Regression {
			regressions = append(regressions, c)
		} else {
			others = append(others, c)
		}
	}
	return slices.Concat(regressions, others)
}

func fullFinding(f reports.BriefFinding) string {
	text := fmt.Sprintf("%s %s at step %d", f.Severity, f.Rule, f.Step)
	if f.Resolved {
		text += ", gone by the end"
	}
	text += ": " + f.Message
	if len(f.Objects) > 0 {
		text += " (" + briefly(objectNames(f.Objects)) + ")"
	}
	return text
}

// againstBaseline is empty for a matrix that had none.
func againstBaseline(m *reports.Matrix) string {
	b := m.Baseline
	if b == nil {
		return ""
	}
	regressions := len(where(m.Cells, func(c reports.Cell) bool { return c.Change != nil && c.Change.Regression }))
	text := fmt.Sprintf("%s in %s compared with the baseline of %s.",
		Count(regressions, "regression"), Count(b.Compared, "cell"), b.Started.UTC().Format(timeLayout))
	if b.Compared == 0 {
		text = "Nothing could be compared: no cell ran both here and in the baseline."
	}
	add := func(what string, keys []reports.Key) {
		if len(keys) > 0 {
			text += fmt.Sprintf(" %s: %s.", what, briefly(mapSlice(keys, reports.Key.Title)))
		}
	}
	unanswered := where(m.OwnCells(), func(c reports.Cell) bool { return !c.Conclusive })
	add("Without an answer", mapSlice(unanswered, func(c reports.Cell) reports.Key { return c.Key }))
	add("Not in the baseline", b.Added)
	add("Only in the baseline", b.Dropped)
	return Line(text)
}

// Changes writes for a terminal how a matrix differs from its baseline.
func Changes(w io.Writer, m *reports.Matrix, style Style) error {
	s := &styledText{Style: style}
	s.changes(m)
	return s.writeTo(w)
}

func (s *styledText) changes(m *reports.Matrix) {
	for _, c := range changesOf(m) {
		lead := span{"changed     ", faint}
		if c.Regression {
			lead = span{"REGRESSION  ", red}
		}
		s.paragraph(lead, c.Headline)
		for _, detail := range c.Details {
			s.paragraph(span{text: "  - "}, detail)
		}
	}
	s.paragraph(span{}, againstBaseline(m))
}

func (p *page) changes(m *reports.Matrix) {
	if m.Baseline == nil {
		return
	}
	p.add("## Since the baseline")
	p.add("%s", againstBaseline(m))
	var items []string
	for _, c := range changesOf(m) {
		item := markdown(c.Headline)
		if c.Regression {
			item = "**regression:** " + item
		}
		items = append(items, strings.Join(append([]string{item}, escaped(c.Details...)...), "\n  - "))
	}
	p.list(items)
}
