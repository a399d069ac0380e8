package reports

import "time"

// Matrix is what many runs found: each scenario over each pair of versions. It is stored as matrix.json.
type Matrix struct {
	APIVersion string    `json:"apiVersion"`
	Kind       string    `json:"kind"`
	Started    time.Time `json:"started"`
	// Interrupted is whether a signal ended the runs.
	Interrupted bool `json:"interrupted,omitempty"`
	// Cells holds all that were planned, whether they ran or not.
	Cells []Cell `json:"cells"`
}

// Cell is one run in brief. Scenario, Variant, Backend, From and To identify it.
type Cell struct {
	Scenario string `json:"scenario"`
	Variant  string `json:"variant,omitempty"`
	Backend  string `json:"backend"`
	// From and To are as they were asked for, so they may be minors.
	From string `json:"from"`
	To   string `json:"to"`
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

	// Started is zero for a cell that did not run.
	Started time.Time `json:"started,omitzero"`
	Seconds float64   `json:"seconds,omitempty"`
	// Folder holds the run's result.json. It is relative to matrix.json, and has forward slashes.
	Folder string `json:"folder,omitempty"`
	// Command repeats the run.
	Command string `json:"command,omitempty"`
}

// BriefFinding is a Finding without its remedy, its output and the details of its objects.
type BriefFinding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Step     int      `json:"step"`
	Resolved bool     `json:"resolved"`
	Message  string   `json:"message"`
	Objects  []Object `json:"objects"`
}

// ReadMatrix reads a matrix.json, given its path or that of its folder.
func ReadMatrix(path string) (*Matrix, error) {
	return read[Matrix](path, "matrix.json", "Matrix")
}
