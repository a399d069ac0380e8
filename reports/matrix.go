package reports

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// Matrix is what many runs found: each scenario over each pair of versions. It is stored as matrix.json.
type Matrix struct {
	APIVersion string    `json:"apiVersion"`
	Kind       string    `json:"kind"`
	Title      string    `json:"title,omitempty"`
	Started    time.Time `json:"started"`
	// Interrupted is whether a signal ended the runs.
	Interrupted bool `json:"interrupted,omitempty"`
	// Lock is the digest of the lock that it was run from, and Pins are that lock's.
	Lock string `json:"lock,omitempty"`
	Pins []Pin  `json:"pins,omitempty"`
	// Shard is set if only a part of the cells was to run here.
	Shard Shard `json:"shard,omitzero"`
	// MissingShards are those that a merge did not get.
	MissingShards []int `json:"missingShards,omitempty"`
	// Baseline is set if the cells were compared with an earlier matrix.
	Baseline *Baseline `json:"baseline,omitempty"`
	// Notes are the publisher's.
	Notes []PublisherNote `json:"notes,omitempty"`
	// Cells holds all that were planned, whether they ran or not.
	Cells []Cell `json:"cells"`
}

// Owns reports whether a cell is not another shard's.
func (m *Matrix) Owns(cell Cell) bool { return m.Shard.Count == 0 || cell.Shard == m.Shard.Index }

// OwnCells returns the cells that are not another shard's.
func (m *Matrix) OwnCells() []Cell {
	return slices.DeleteFunc(slices.Clone(m.Cells), func(cell Cell) bool { return !m.Owns(cell) })
}

// Shard is one of several parts of a matrix. Index counts from 1.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// String gives "2/3".
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Baseline sums up the comparison with an earlier matrix. Each cell holds its own Change.
type Baseline struct {
	Started time.Time `json:"started"`
	// Compared counts the cells that ran in both.
	Compared int `json:"compared"`
	// Added ran only in this matrix, and Dropped are only in the earlier one.
	Added   []Key `json:"added,omitempty"`
	Dropped []Key `json:"dropped,omitempty"`
}

// Key identifies a cell.
type Key struct {
	Scenario string `json:"scenario"`
	Variant  string `json:"variant,omitempty"`
	Backend  string `json:"backend"`
	// From and To are as they were asked for, so they may be minors.
	From string `json:"from"`
	To   string `json:"to"`
}

// Title gives "ha-partial-rollback/three 1.33 → 1.34 on local".
func (k Key) Title() string {
	return fmt.Sprintf("%s %s → %s on %s", Run{Scenario: k.Scenario, Variant: k.Variant}.name(), k.From, k.To, k.Backend)
}

// Cell is one run in brief.
type Cell struct {
	Key
	// Family is the scenario's label of that name.
	Family string `json:"family,omitempty"`
	// Versions are the exact versions along the path.
	Versions []string `json:"versions,omitempty"`

	// Verdict is inconclusive for a cell that did not run.
	Verdict    Verdict `json:"verdict"`
	Conclusive bool    `json:"conclusive"`
	// Reason says why the cell is not conclusive.
	Reason            string         `json:"reason,omitempty"`
	WithinSkew        bool           `json:"withinSkew"`
	UpstreamSupported bool           `json:"upstreamSupported"`
	Rollback          Possibility    `json:"rollback"`
	Findings          []BriefFinding `json:"findings"`
	Simulated         []string       `json:"simulated,omitempty"`

	// Conditions are those of the run's comparisons of APIs, without their objects and the server's words.
	Conditions []Condition `json:"conditions,omitempty"`

	// Started is zero for a cell that did not run.
	Started time.Time `json:"started,omitzero"`
	Seconds float64   `json:"seconds,omitempty"`
	// Folder holds the run's result.json. It is relative to matrix.json, and has forward slashes.
	Folder string `json:"folder,omitempty"`
	// Command repeats the run.
	Command string `json:"command,omitempty"`

	// Inputs is the same for two runs of the same scenario files, fixtures and params.
	Inputs string `json:"inputs,omitempty"`
	// Binaries is the same for two runs of the same builds of every program.
	Binaries string `json:"binaries,omitempty"`
	// Shard is the index of the shard that it was assigned to.
	Shard int `json:"shard,omitempty"`
	// History holds its earlier runs, oldest first.
	History []PastRun `json:"history,omitempty"`
	// Flaky is whether it has given different answers on the same binaries and inputs.
	Flaky bool `json:"flaky,omitempty"`
	// Change is set if it differs from the baseline.
	Change *Change `json:"change,omitempty"`
}

// Ran reports whether the cell's run was started.
func (c Cell) Ran() bool { return !c.Started.IsZero() }

// PastRun is an earlier run of a cell.
type PastRun struct {
	Started    time.Time `json:"started"`
	Versions   []string  `json:"versions"`
	Inputs     string    `json:"inputs,omitempty"`
	Binaries   string    `json:"binaries,omitempty"`
	Verdict    Verdict   `json:"verdict"`
	Conclusive bool      `json:"conclusive"`
	// Digest is the same for two runs with the same errors and warnings.
	Digest string `json:"digest"`
	// Findings are kept only for the latest run that was conclusive.
	Findings []BriefFinding `json:"findings,omitempty"`
}

// Change is how a cell differs from the last answer that the baseline has for it.
type Change struct {
	// Regression is whether the verdict is worse or a finding is new.
	Regression bool    `json:"regression"`
	Was        Verdict `json:"was"`
	// New and Gone hold errors and warnings, each with just the objects that came or went.
	New  []BriefFinding `json:"new,omitempty"`
	Gone []BriefFinding `json:"gone,omitempty"`
}

// BriefFinding is a Finding without its remedy, its output and the details of its objects.
type BriefFinding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Origin   Origin   `json:"origin,omitempty"`
	Step     int      `json:"step"`
	Resolved bool     `json:"resolved"`
	Message  string   `json:"message"`
	Objects  []Object `json:"objects"`
}

// ReadMatrix reads a matrix.json, given its path or that of its folder.
func ReadMatrix(path string) (*Matrix, error) {
	m, err := read[Matrix](path, "matrix.json", "Matrix")
	if err != nil {
		return nil, err
	}
	if m.Cells == nil && m.Started.IsZero() {
		return nil, fmt.Errorf("%s says what to run, and holds no results: give the matrix.json that matrix run wrote", path)
	}
	for _, cell := range m.Cells {
		if !slices.Contains(verdicts, cell.Verdict) || cell.Conclusive && !cell.Ran() {
			return nil, fmt.Errorf("%s is damaged: %s has the verdict %q, which is unknown or comes from no run",
				path, cell.Title(), cell.Verdict)
		}
	}
	return m, nil
}

// Lock fixes the cells of a matrix, and what each version means, so that all its shards run the same thing.
// It is stored as matrix.lock.json.
type Lock struct {
	APIVersion string       `json:"apiVersion"`
	Kind       string       `json:"kind"`
	Title      string       `json:"title,omitempty"`
	Pins       []Pin        `json:"pins"`
	Cells      []LockedCell `json:"cells"`
	// Notes are no part of the digest.
	Notes []PublisherNote `json:"notes,omitempty"`
}

// Pin is the release that a version, a minor or a channel means, and where it comes from.
type Pin struct {
	// Project is such as kubernetes, etcd or helm.
	Project string `json:"project"`
	Asked   string `json:"asked"`
	Version string `json:"version"`
	Source  string `json:"source"`
}

// LockedCell is a cell to run.
type LockedCell struct {
	Key
	// File is the scenario's path from the working directory. It is empty for a shipped scenario.
	File          string `json:"file,omitempty"`
	RollbackCheck bool   `json:"rollbackCheck,omitempty"`
}

// Digest is the same for two locks of the same cells and pins, wherever their scenario files lie.
func (l *Lock) Digest() string {
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	_ = encoder.Encode(l.Pins) // Neither strings nor a hash can fail.
	for _, cell := range l.Cells {
		cell.File = ""
		_ = encoder.Encode(cell)
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// ReadLock reads a matrix.lock.json, given its path or that of its folder.
func ReadLock(path string) (*Lock, error) {
	return read[Lock](path, "matrix.lock.json", "MatrixLock")
}
