package matrix

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/switchback-k8s/switchback/internal/backend"
	"github.com/switchback-k8s/switchback/internal/judge"
	"github.com/switchback-k8s/switchback/internal/report/compare"
	"github.com/switchback-k8s/switchback/internal/report/publish"
	"github.com/switchback-k8s/switchback/internal/run/recipe"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/reports"
)

// Tracker keeps a matrix's files up to date, so that they are complete and correct whenever the runs stop.
// It is not safe for concurrent use.
type Tracker struct {
	Matrix reports.Matrix
	// Baseline, if set, is what the cells are compared with.
	Baseline *reports.Matrix

	dir     string
	planned []Planned
	// results holds those of the cells that ran, by their numbers.
	results map[int]*reports.Result
}

// Planned is what is known of a cell before it runs.
type Planned struct {
	Plan *plan.Plan
	// Recipe is nil if none can be had.
	Recipe *reports.Recipe
	// Policy is what the cell is to be judged by, and Command repeats it.
	Policy  judge.Policy
	Command string
}

// inputs is the fingerprint that the recipe has under a policy.
func (p Planned) inputs(policy judge.Policy) string {
	if p.Recipe == nil {
		return ""
	}
	r := *p.Recipe
	r.RequireJudged, r.Accepted = policy.RequireJudged, policy.Accepted
	return recipe.Fingerprint(&r)
}

// NewTracker starts a matrix in which nothing has run, to be kept in the folder dir. Its cells are those of the lock.
func NewTracker(dir string, started time.Time, lock *reports.Lock, cells []Planned, shard reports.Shard) *Tracker {
	t := &Tracker{dir: dir, planned: cells, results: map[int]*reports.Result{}, Matrix: reports.Matrix{
		APIVersion: reports.APIVersion, Kind: "Matrix", Title: lock.Title, Started: started.UTC(),
		Lock: lock.Digest(), Pins: lock.Pins, Shard: shard, Notes: lock.Notes,
	}}
	costs := make([]int, len(cells))
	for i, planned := range cells {
		p := planned.Plan
		costs[i] = processStarts(p) * backend.Named(lock.Cells[i].Backend).Cost
		t.Matrix.Cells = append(t.Matrix.Cells, reports.Cell{
			Key: lock.Cells[i].Key, Family: p.Scenario.Labels[familyLabel], Versions: p.Versions(), Inputs: planned.inputs(planned.Policy),
			Verdict: reports.Inconclusive, Reason: "not run", Rollback: reports.Unknown, Findings: []reports.BriefFinding{},
			WithinSkew: p.WithinSkew, UpstreamSupported: p.UpstreamSupported,
		})
	}
	if shard.Count > 0 {
		for i, index := range assignShards(costs, shard.Count) {
			if t.Matrix.Cells[i].Shard = index; index != shard.Index {
				t.Matrix.Cells[i].Reason = fmt.Sprintf("not run: it belongs to shard %d of %d", index, shard.Count)
			}
		}
	}
	return t
}

func resultOf(dir string, cell reports.Cell) (*reports.Result, error) {
	if !filepath.IsLocal(cell.Folder) {
		return nil, fmt.Errorf("its folder %q is not inside the matrix's", cell.Folder)
	}
	return reports.ReadResult(filepath.Join(dir, cell.Folder, "result.json"))
}

// Pending lists the numbers of the cells that are still to run. Cells count from 0.
func (t *Tracker) Pending() []int {
	skip := func(i int) bool { return t.results[i] != nil || !t.Matrix.Owns(t.Matrix.Cells[i]) }
	return slices.DeleteFunc(indexes(len(t.Matrix.Cells)), skip)
}

// Record fills a cell with the result of the run in runDir, and saves the matrix.
func (t *Tracker) Record(number int, r *reports.Result, runDir string) error {
	folder, err := Relative(t.dir, runDir)
	if err != nil {
		return fmt.Errorf("place %s in the matrix: %w", runDir, err)
	}
	t.fill(number, r, folder)
	return t.Save()
}

func (t *Tracker) fill(number int, r *reports.Result, folder string) {
	cell := &t.Matrix.Cells[number]
	cell.Versions, cell.Simulated, cell.Command, cell.Folder = r.Versions, r.Simulated, r.Command, folder
	cell.Started, cell.Seconds, cell.Findings = r.Started, r.Seconds, compare.Brief(r.Findings)
	cell.Verdict, cell.Conclusive, cell.Reason, cell.Rollback = r.Verdict, r.Conclusive, inconclusiveReason(r), r.Rollback.Possible
	cell.Binaries, cell.Conditions = compare.Digest(r.Binaries), nil
	for _, comparison := range r.APIChanges {
		for _, condition := range comparison.Conditions {
			cell.Conditions = append(cell.Conditions, condition.Brief())
		}
	}
	cell.Flaky, t.results[number] = compare.Flaky(cell), r
}

// Save writes all the matrix's files.
func (t *Tracker) Save() error {
	if t.Baseline != nil {
		t.Matrix.Baseline = new(compare.Matrices(t.Baseline, &t.Matrix))
	}
	return publish.Matrix(t.dir, &t.Matrix, t.Results())
}

// Results returns those of the cells that ran, in order.
func (t *Tracker) Results() (results []*reports.Result) {
	for i := range t.Matrix.Cells {
		if r := t.results[i]; r != nil {
			results = append(results, r)
		}
	}
	return results
}

// Relative spells the path from one folder to another, with forward slashes.
func Relative(base, target string) (string, error) {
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

func inconclusiveReason(r *reports.Result) string {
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
