package compare

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/reports"
)

// nights is how many earlier runs a cell remembers.
const nights = 30

// Remember gives each cell the history of its counterpart in an earlier matrix, with that matrix's own run last.
func Remember(earlier, m *reports.Matrix) {
	for i, old := range counterparts(earlier, m) {
		if old == nil {
			continue
		}
		cell, history := &m.Cells[i], slices.Clone(old.History)
		// A matrix that is resumed, or merged again, meets its own runs.
		if old.Ran() && !old.Started.Equal(cell.Started) {
			history = append(history, nightOf(old))
		}
		cell.History = trim(history)
		cell.Flaky = Flaky(cell)
	}
}

// Before returns what a matrix remembers: its cells as not yet run, with their histories.
func Before(m *reports.Matrix) *reports.Matrix {
	before := &reports.Matrix{}
	for _, cell := range m.Cells {
		before.Cells = append(before.Cells, reports.Cell{Key: cell.Key, Verdict: reports.Inconclusive, History: cell.History})
	}
	if m.Baseline != nil {
		before.Started = m.Baseline.Started
	}
	return before
}

// trim keeps the latest nights and the last answer. Only that answer needs its findings.
func trim(history []reports.Night) []reports.Night {
	var kept []reports.Night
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

func nightOf(cell *reports.Cell) reports.Night {
	// Maps print in the order of their keys.
	sum := sha256.Sum256(fmt.Append(nil, marks(cell.Findings)))
	return reports.Night{
		Started: cell.Started, Versions: cell.Versions, Inputs: cell.Inputs, Verdict: cell.Verdict, Conclusive: cell.Conclusive,
		Digest: fmt.Sprintf("%x", sum[:8]), Findings: cell.Findings,
	}
}

// Flaky reports whether a cell has given different answers to the same question: on the same versions, from the same inputs.
func Flaky(cell *reports.Cell) bool {
	answers := map[string]string{}
	for _, night := range append(slices.Clone(cell.History), nightOf(cell)) {
		if !night.Conclusive {
			continue
		}
		question, answer := fmt.Sprint(night.Versions, night.Inputs), fmt.Sprint(night.Verdict, night.Digest)
		if earlier, asked := answers[question]; asked && earlier != answer {
			return true
		}
		answers[question] = answer
	}
	return false
}
