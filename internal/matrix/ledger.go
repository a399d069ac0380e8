package matrix

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/switchback-k8s/switchback/internal/plan"
	"github.com/switchback-k8s/switchback/internal/render"
	"github.com/switchback-k8s/switchback/reports"
)

// Ledger keeps matrix.json and matrix.md up to date, so that they are whole and true whenever the runs stop.
// It is not safe for concurrent use.
type Ledger struct {
	Matrix reports.Matrix
	dir    string
}

// NewLedger starts an empty matrix, to be kept in the folder dir.
func NewLedger(dir string, started time.Time) *Ledger {
	return &Ledger{dir: dir, Matrix: reports.Matrix{APIVersion: reports.APIVersion, Kind: "Matrix", Started: started.UTC()}}
}

// Add makes a cell that has not run. Cells are numbered from 0, as they are added.
func (l *Ledger) Add(p *plan.Plan, backend string, pair Pair) {
	l.Matrix.Cells = append(l.Matrix.Cells, reports.Cell{
		Scenario: p.Scenario.Name, Variant: p.Scenario.Origin.Variant, Backend: backend, From: pair.From, To: pair.To,
		Family:  p.Scenario.Labels[familyLabel],
		Verdict: reports.Inconclusive, Reason: "not run", Rollback: reports.Unknown, Findings: []reports.BriefFinding{},
		WithinSkew: p.WithinSkew, UpstreamSupported: p.UpstreamSupported,
	})
}

// Record fills a cell with the result of the run in runDir, and saves the matrix.
func (l *Ledger) Record(number int, r *reports.Result, runDir string) error {
	folder, err := relative(l.dir, runDir)
	if err != nil {
		return fmt.Errorf("place %s in the matrix: %w", runDir, err)
	}
	cell := &l.Matrix.Cells[number]
	cell.Versions, cell.Simulated, cell.Command, cell.Folder = r.Versions, r.Simulated, r.Command, folder
	cell.Started, cell.Seconds = r.Started, r.Seconds
	cell.Verdict, cell.Conclusive, cell.Reason, cell.Rollback = r.Verdict, r.Conclusive, reason(r), r.Rollback.Possible
	for _, f := range r.Findings {
		objects := append([]reports.Object{}, f.Objects...)
		for i := range objects {
			objects[i].Detail = ""
		}
		cell.Findings = append(cell.Findings, reports.BriefFinding{
			Rule: f.Rule, Severity: f.Severity, Step: f.Step, Resolved: f.Resolved, Message: f.Message, Objects: objects,
		})
	}
	return l.Save()
}

// Save writes both files.
func (l *Ledger) Save() error {
	if err := reports.WriteJSON(filepath.Join(l.dir, "matrix.json"), l.Matrix); err != nil {
		return err
	}
	var page bytes.Buffer
	if err := render.MatrixMarkdown(&page, &l.Matrix); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(l.dir, "matrix.md"), page.Bytes(), 0o644)
}

// Conclusive reports whether every cell holds an answer. A failing path is one.
func (l *Ledger) Conclusive() bool {
	return !slices.ContainsFunc(l.Matrix.Cells, func(cell reports.Cell) bool { return !cell.Conclusive })
}

func relative(base, target string) (string, error) {
	base, err := filepath.Abs(base)
	if err != nil {
		return "", err
	}
	if target, err = filepath.Abs(target); err != nil {
		return "", err
	}
	path, err := filepath.Rel(base, target)
	return filepath.ToSlash(path), err
}

func reason(r *reports.Result) string {
	switch {
	case r.Conclusive:
		return ""
	case r.Interrupted:
		return "the run was interrupted"
	case r.Failure != "":
		headline, _, _ := strings.Cut(r.Failure, "\n")
		return "the environment failed: " + headline
	}
	var rules []string
	for _, check := range r.Checks {
		if check.Status == reports.Unchecked {
			rules = append(rules, check.Rule)
		}
	}
	if len(rules) == 0 {
		return "the path was cut short"
	}
	return "evidence was missing for " + strings.Join(rules, ", ")
}
