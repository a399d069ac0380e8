package compare

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/reports"
)

// nights is how many earlier runs a cell remembers.
const nights = 30

// Remember adds to each cell's history the run and the history of its counterpart in an earlier matrix.
func Remember(earlier, m *reports.Matrix) {
	for i, old := range counterparts(earlier, m) {
		if old == nil {
			continue
		}
		cell := &m.Cells[i]
		history := slices.Concat([]reports.PastRun{nightOf(old)}, old.History, cell.History)
		history = slices.DeleteFunc(history, func(night reports.PastRun) bool { return night.Started.IsZero() || night.Started.Equal(cell.Started) })
		// Of two copies of a night, the one that still has its findings stays.
		slices.SortFunc(history, func(a, b reports.PastRun) int {
			return cmp.Or(a.Started.Compare(b.Started), len(b.Findings)-len(a.Findings))
		})
		cell.History = trim(slices.CompactFunc(history, func(a, b reports.PastRun) bool { return a.Started.Equal(b.Started) }))
		cell.Flaky = Flaky(cell)
	}
}

// trim keeps the latest nights and the last answer. Only that answer needs its findings.
func trim(history []reports.PastRun) []reports.PastRun {
	var kept []reports.PastRun
	answered := false
	for _, night := range slices.Backward(history) {
		isLastAnswer := night.Conclusive && !answered
		if !isLastAnswer {
			night.Findings = nil
		}
		if answered = answered || isLastAnswer; len(kept) < nights || isLastAnswer {
			kept = append(kept, night)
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

func nightOf(cell *reports.Cell) reports.PastRun {
	return reports.PastRun{
		Started: cell.Started, Versions: cell.Versions, Inputs: cell.Inputs, Binaries: cell.Binaries,
		Verdict: cell.Verdict, Conclusive: cell.Conclusive, Digest: Digest(marks(cell.Findings)), Findings: cell.Findings,
	}
}

// Flaky reports whether a cell has given different answers to the same question: on the same binaries, from the same inputs.
func Flaky(cell *reports.Cell) bool {
	answers := map[string]string{}
	for _, night := range append(slices.Clone(cell.History), nightOf(cell)) {
		if !night.Conclusive {
			continue
		}
		question, answer := fmt.Sprint(night.Versions, night.Inputs, night.Binaries), fmt.Sprint(night.Verdict, night.Digest)
		if earlier, asked := answers[question]; asked && earlier != answer {
			return true
		}
		answers[question] = answer
	}
	return false
}
