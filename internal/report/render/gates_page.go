package render

import (
	"slices"

	"github.com/switchback-k8s/switchback/reports"
)

type gatesView struct {
	Site, Title, Tally, Method string
	Legend                     []fact
	Header                     []string
	Rows                       []gateView
}

type gateView struct {
	ID, Name, Stage, Subjects, Paragraph string
	Trials                               []trialView
}

type trialView struct{ Path, Class, Text string }

// newGatesView puts the gates that fail first, and those that no object exercises last.
func newGatesView(t *reports.GateTable, site string) gatesView {
	order := []reports.Verdict{reports.Fail, reports.Inconclusive, reports.Pass, reports.NotExercised}
	rank := func(g reports.Gate) int {
		return len(order)*slices.Index(order, g.Toggle.Verdict) + slices.Index(order, g.RoundTrip.Verdict)
	}
	view := gatesView{Site: site, Title: gateTitle(t), Tally: gateTally(t), Method: gateMethod(t), Legend: gateLegend, Header: gateHeader}
	ids := names{}
	for _, g := range slices.SortedStableFunc(slices.Values(t.Gates), func(a, b reports.Gate) int { return rank(a) - rank(b) }) {
		texts := gateRow(g, few)
		row := gateView{ID: ids.add(g.Name), Name: g.Name, Stage: texts[1], Subjects: texts[4]}
		for i, trial := range []reports.GateTrial{g.Toggle, g.RoundTrip} {
			class := status(trial.Verdict).Class()
			if trial.Verdict == reports.NotExercised {
				class = notRun.Class()
			}
			row.Trials = append(row.Trials, trialView{gateHeader[2+i], class, texts[2+i]})
		}
		if len(g.Conditions) > 0 {
			row.Paragraph = GateParagraph(t, g)
		}
		view.Rows = append(view.Rows, row)
	}
	return view
}
