package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

// status is a cell's verdict, or notRun.
type status string

const notRun status = "not run"

// statuses go from best to worst. What is unknown outranks a warning, so that no summary of several cells hides it.
var statuses = []status{status(reports.Pass), status(reports.Warn), notRun, status(reports.Inconclusive), status(reports.Fail)}

var statusStyles = map[status]struct{ sign, colour, meaning string }{
	status(reports.Pass):         {"✓", "#1a7f37", "every check ran, and none gave an error or a warning"},
	status(reports.Warn):         {"!", "#8a5c00", "warnings, such as objects left behind, but no error"},
	notRun:                       {"○", "#666e77", "nothing is known"},
	status(reports.Inconclusive): {"?", "#7043c4", "no error, but a check lacked evidence or the run was cut short"},
	status(reports.Fail):         {"✕", "#c2202d", "at least one error"},
}

const flakyMeaning = "it has given different answers on the same binaries and inputs"

// statusOf trusts a verdict short of a failure only if its run was conclusive.
func statusOf(verdict reports.Verdict, conclusive bool) status {
	if verdict == reports.Fail || conclusive && (verdict == reports.Pass || verdict == reports.Warn) {
		return status(verdict)
	}
	return status(reports.Inconclusive)
}

func cellStatus(c reports.Cell) status {
	if !c.Ran() {
		return notRun
	}
	return statusOf(c.Verdict, c.Conclusive)
}

func (s status) Sign() string    { return statusStyles[s].sign }
func (s status) Meaning() string { return statusStyles[s].meaning }
func (s status) Class() string   { return strings.ReplaceAll(string(s), " ", "-") }

func worst(cells []reports.Cell) reports.Cell {
	return slices.MaxFunc(cells, func(a, b reports.Cell) int {
		return slices.Index(statuses, cellStatus(a)) - slices.Index(statuses, cellStatus(b))
	})
}

// countByStatus gives "1 fail, 7 warn".
func countByStatus(cells []reports.Cell) string {
	counts := map[status]int{}
	flaky := 0
	for _, cell := range cells {
		if counts[cellStatus(cell)]++; cell.Flaky {
			flaky++
		}
	}
	var parts []string
	for _, s := range slices.Backward(statuses) {
		if counts[s] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[s], s))
		}
	}
	if flaky > 0 {
		return fmt.Sprintf("%s (%d flaky)", strings.Join(parts, ", "), flaky)
	}
	return strings.Join(parts, ", ")
}
