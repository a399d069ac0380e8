package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/switchback-k8s/switchback/internal/report/compare"
	"github.com/switchback-k8s/switchback/reports"
)

// Repeat writes how a run compares with the one that it repeats.
func Repeat(w io.Writer, r compare.Repeat, style Style) error {
	s := &styledText{Style: style}
	switch r.Recurred {
	case reports.Yes:
		s.line(span{"REPRODUCED", green}, span{text: "  every error and warning of the original came again"})
	case reports.No:
		s.line(span{"NOT REPRODUCED", red}, span{text: "  this run found something else than the original"})
	default:
		s.line(span{"UNKNOWN", magenta}, span{text: "  this run was not conclusive, so it cannot be compared"})
	}
	s.fullList("Only in the original", fullFindings(r.Missing))
	s.fullList("Only in this run", fullFindings(r.Extra))
	s.fullList("What differs", r.Differences)
	if len(r.Missing)+len(r.Extra)+len(r.Differences) == 0 {
		s.line(span{text: "Nothing differs: the inputs, versions and binaries are the same."})
	}
	return s.writeTo(w)
}

func fullFindings(findings []reports.BriefFinding) []string {
	var texts []string
	for _, f := range findings {
		texts = append(texts, fullFinding(f))
	}
	return texts
}

// Bisection writes where findings appear or disappear, and the runs that show it.
func Bisection(w io.Writer, b *reports.Bisection, style Style) error {
	s := &styledText{Style: style}
	var rows [][]span
	for _, trial := range b.Trials {
		rows = append(rows, []span{{text: trial.Version}, {string(trial.Verdict), verdictColours[trial.Verdict]}, {text: trial.Folder}})
	}
	s.table("", []string{b.Param, "Verdict", "Run"}, rows)
	for _, turn := range b.Turns {
		verb, had := "Disappears", "still has it"
		if turn.Appears {
			verb, had = "Appears", "does not have it"
		}
		if len(turn.Unknown) == 0 {
			s.heading(fmt.Sprintf("%s at %s (%s %s)", verb, turn.At, turn.Before, had))
		} else {
			unknown := strings.Join(turn.Unknown, ", ")
			s.heading(fmt.Sprintf("%s after %s and by %s (nothing is known of %s)", verb, turn.Before, turn.At, unknown))
		}
		s.paragraph(span{text: "  "}, fullFinding(turn.Finding))
	}
	s.fullList("At both ends", fullFindings(b.Throughout))
	switch {
	case len(b.Turns) == 0 && b.Conclusive:
		s.heading("Nothing that was looked for differs between the ends of the list.")
	case !b.Conclusive:
		s.heading("The answer is not whole: a run was inconclusive, or ended before the step in question.")
	}
	return s.writeTo(w)
}
