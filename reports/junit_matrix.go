package reports

import (
	"cmp"
	"fmt"
	"io"
	"time"
)

// MatrixJUnit is JUnit for the results of a matrix, with one more suite that has a case for each cell.
// Such a case fails on a regression, and is an error if the cell holds no answer. A shard lists only its own cells.
func MatrixJUnit(w io.Writer, m *Matrix, results []*Result) error {
	cells := m.OwnCells()
	runs := make([]Run, len(cells))
	for i, cell := range cells {
		runs[i] = Run{Scenario: cell.Scenario, Variant: cell.Variant, Backend: cell.Backend, Versions: []string{cell.From, cell.To}}
	}
	suite := junitSuite{Name: "matrix", Time: "0", Timestamp: m.Started.UTC().Format(time.RFC3339)}
	for i, name := range suiteNames(runs) {
		c := junitCase{Name: name, Output: "verdict: " + string(cells[i].Verdict)}
		if change := cells[i].Change; change != nil && change.Regression {
			lines := []string{fmt.Sprintf("regression: %s, and was %s", cells[i].Verdict, change.Was)}
			for _, f := range change.New {
				lines = append(lines, fmt.Sprintf("new %s %s at step %d: %s", f.Severity, f.Rule, f.Step, f.Message))
			}
			c.Failure = newMessage(lines...)
		} else if !cells[i].Conclusive {
			c.Error = newMessage(cmp.Or(cells[i].Reason, "inconclusive"))
		}
		suite.add("matrix", c)
	}
	return writeSuites(w, append([]junitSuite{suite}, suitesOf(results)...))
}
