package compare

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/reports"
)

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
