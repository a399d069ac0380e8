package compare

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/reports"
)

// Matrices sets the Change of each cell of a matrix against a baseline, and says which cells could be compared.
func Matrices(baseline, m *reports.Matrix) reports.Baseline {
	summary := reports.Baseline{Started: baseline.Started}
	matched := map[reports.Key]bool{}
	for i, old := range matchCells(baseline, m) {
		cell := &m.Cells[i]
		cell.Change = nil
		if old != nil {
			matched[old.Key] = true
		}
		if !cell.Ran() {
			continue
		}
		if old == nil || !old.Ran() && len(old.History) == 0 {
			summary.Added = append(summary.Added, cell.Key)
			continue
		}
		summary.Compared++
		// A matrix that is resumed, or merged again, meets its own runs, and must not lose what they were found to be.
		if cell.Change = old.Change; !old.Started.Equal(cell.Started) {
			cell.Change = change(old, cell)
		}
	}
	for _, old := range baseline.Cells {
		if !matched[old.Key] {
			summary.Dropped = append(summary.Dropped, old.Key)
		}
	}
	return summary
}

// matchCells finds each cell in an earlier matrix: by its key, or else by its minors if that leaves no doubt.
func matchCells(earlier, m *reports.Matrix) []*reports.Cell {
	exact, alike, sameMinors := map[reports.Key]*reports.Cell{}, map[reports.Key][]*reports.Cell{}, map[reports.Key]int{}
	for i := range earlier.Cells {
		cell := &earlier.Cells[i]
		exact[cell.Key], alike[inMinors(cell.Key)] = cell, append(alike[inMinors(cell.Key)], cell)
	}
	for _, cell := range m.Cells {
		sameMinors[inMinors(cell.Key)]++
	}
	found := make([]*reports.Cell, len(m.Cells))
	for i, cell := range m.Cells {
		minors := inMinors(cell.Key)
		if found[i] = exact[cell.Key]; found[i] == nil && len(alike[minors]) == 1 && sameMinors[minors] == 1 {
			found[i] = alike[minors][0]
		}
	}
	return found
}

func inMinors(key reports.Key) reports.Key {
	for _, text := range []*string{&key.From, &key.To} {
		if v, err := version.Parse(*text); err == nil {
			*text = v.Series().String()
		}
	}
	return key
}

// change is nil if nothing is known to have changed. An inconclusive run is no regression by itself,
// since the environment may be to blame, and of its findings only errors count.
func change(old, cell *reports.Cell) *reports.Change {
	was, answered := lastConclusive(old)
	c := &reports.Change{Was: was.Verdict, New: Subtract(cell.Findings, was.Findings)}
	if !answered || !cell.Conclusive {
		c.New = slices.DeleteFunc(c.New, func(f reports.BriefFinding) bool { return f.Severity != reports.Error })
	}
	if !answered && was.Verdict == reports.Fail {
		c.New = nil // The earlier run may have stopped short of them.
	}
	if cell.Conclusive {
		c.Gone = Subtract(was.Findings, cell.Findings)
	}
	c.Regression = len(c.New) > 0 || cell.Verdict != reports.Inconclusive && cell.Verdict.WorseThan(was.Verdict)
	if !c.Regression && len(c.Gone) == 0 && cell.Verdict == was.Verdict {
		return nil
	}
	return c
}

// lastConclusive looks back past the runs that were inconclusive, so that one of them hides no regression.
func lastConclusive(cell *reports.Cell) (past reports.PastRun, answered bool) {
	if !cell.Conclusive {
		for _, past := range slices.Backward(cell.History) {
			if past.Conclusive {
				return past, true
			}
		}
	}
	return asPastRun(cell), cell.Conclusive
}

// historyLength is how many earlier runs a cell remembers.
const historyLength = 30

// AddHistory adds to each cell's history the run and the history of its counterpart in an earlier matrix.
func AddHistory(earlier, m *reports.Matrix) {
	for i, old := range matchCells(earlier, m) {
		if old == nil {
			continue
		}
		cell := &m.Cells[i]
		history := slices.Concat([]reports.PastRun{asPastRun(old)}, old.History, cell.History)
		notEarlier := func(past reports.PastRun) bool { return past.Started.IsZero() || past.Started.Equal(cell.Started) }
		history = slices.DeleteFunc(history, notEarlier)
		// Of two copies of a run, the one that still has its findings stays.
		slices.SortFunc(history, func(a, b reports.PastRun) int {
			return cmp.Or(a.Started.Compare(b.Started), len(b.Findings)-len(a.Findings))
		})
		cell.History = trim(slices.CompactFunc(history, func(a, b reports.PastRun) bool { return a.Started.Equal(b.Started) }))
		cell.Flaky = Flaky(cell)
	}
}

// trim keeps the latest runs and the last conclusive one. Only that one needs its findings.
func trim(history []reports.PastRun) []reports.PastRun {
	var kept []reports.PastRun
	answered := false
	for _, past := range slices.Backward(history) {
		isLastConclusive := past.Conclusive && !answered
		if !isLastConclusive {
			past.Findings = nil
		}
		if answered = answered || isLastConclusive; len(kept) < historyLength || isLastConclusive {
			kept = append(kept, past)
		}
	}
	slices.Reverse(kept)
	return kept
}

// Digest is short, and the same for two values that print the same. Maps print in the order of their keys.
func Digest[T any](value T) string {
	sum := sha256.Sum256(fmt.Append(nil, value))
	return fmt.Sprintf("%x", sum[:8])
}

func asPastRun(cell *reports.Cell) reports.PastRun {
	return reports.PastRun{
		Started: cell.Started, Versions: cell.Versions, Inputs: cell.Inputs, Binaries: cell.Binaries,
		Verdict: cell.Verdict, Conclusive: cell.Conclusive, Digest: Digest(severities(cell.Findings)), Findings: cell.Findings,
	}
}

// Flaky reports whether a cell has given different answers to the same question: on the same binaries, from the same inputs.
func Flaky(cell *reports.Cell) bool {
	answers := map[string]string{}
	for _, past := range append(slices.Clone(cell.History), asPastRun(cell)) {
		if !past.Conclusive {
			continue
		}
		question, answer := fmt.Sprint(past.Versions, past.Inputs, past.Binaries), fmt.Sprint(past.Verdict, past.Digest)
		if earlier, asked := answers[question]; asked && earlier != answer {
			return true
		}
		answers[question] = answer
	}
	return false
}
