package matrix

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/switchback-k8s/switchback/internal/plan"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/reports"
)

func TestPairs(t *testing.T) {
	for versions, want := range map[string]string{
		"1.9,v1.30, 1.31.4":      "[{1.9 1.30} {1.30 1.31.4}]",
		"1.34.0,1.34":            "[{1.34.0 1.34}]",
		"1.34,./build,stable":    "[{1.34 ./build} {./build stable}]",
		"1.34":                   "at least two versions",
		"1.34,1.33":              "1.33 comes after 1.34",
		"1.33.4,v1.33.4":         "1.33.4 is listed twice",
		"1.33,latest":            `"latest" is not a version`,
		"1.34,./build,1.33,1.35": "1.33 comes after 1.34",
	} {
		pairs, err := Pairs(strings.Split(versions, ","))
		got := fmt.Sprint(pairs)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("Pairs(%s) gives %s, want %s", versions, got, want)
		}
	}
}

func TestTheFilesAreTrueAfterEveryCell(t *testing.T) {
	dir := t.TempDir()
	ledger := NewLedger(dir, time.Now())
	for _, name := range []string{"upgrade", "downgrade"} {
		ledger.Add(&plan.Plan{Scenario: &scenario.Scenario{Name: name}, WithinSkew: true}, "local", Pair{"1.33", "1.34"})
	}
	failed := &reports.Result{
		Run: reports.Run{Started: time.Now()}, Verdict: reports.Fail, Conclusive: true,
		Findings: []reports.Finding{{Rule: "objects/restarted", Objects: []reports.Object{{Kind: "StatefulSet", Name: "db", Detail: "2 pods"}}}},
	}
	if err := ledger.Record(1, failed, filepath.Join(dir, "downgrade", "run")); err != nil {
		t.Fatal(err)
	}
	m, err := reports.ReadMatrix(dir)
	if err != nil {
		t.Fatal(err)
	}
	if cell := m.Cells[0]; cell.Verdict != reports.Inconclusive || ledger.Conclusive() {
		t.Errorf("a cell that did not run passes for an answer: %+v", cell)
	}
	if cell := m.Cells[1]; cell.Verdict != reports.Fail || cell.Folder != "downgrade/run" || cell.Findings[0].Objects[0].Name != "db" {
		t.Errorf("the recorded cell is %+v", cell)
	}
	if failed.Findings[0].Objects[0].Detail == "" {
		t.Error("recording changed the result")
	}
	if page, err := os.ReadFile(filepath.Join(dir, "matrix.md")); err != nil || !strings.Contains(string(page), "| upgrade (local) | not run |") {
		t.Errorf("matrix.md holds %s (%v)", page, err)
	}
	if err := ledger.Record(0, failed, dir); err != nil || !ledger.Conclusive() {
		t.Errorf("failing paths are answers, but Conclusive is %v (%v)", ledger.Conclusive(), err)
	}
}
