package reports

import "time"

// GateTable says what each feature gate of one version does to stored objects. It is stored as gates.json.
type GateTable struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// Version has the gates, and Previous is the one that it is upgraded from and downgraded to.
	Version    string    `json:"version"`
	Previous   string    `json:"previous"`
	Binaries   []Binary  `json:"binaries"`
	Switchback string    `json:"switchback,omitempty"`
	Started    time.Time `json:"started"`
	// Shard is set in a part of a table, which lists only its own gates.
	Shard Shard `json:"shard,omitzero"`
	// MissingShards lists those that a merge lacked.
	MissingShards []int  `json:"missingShards,omitempty"`
	Gates         []Gate `json:"gates"`
}

// ReadGateTable reads a gates.json, given its path or that of its folder.
func ReadGateTable(path string) (*GateTable, error) {
	return read[GateTable](path, "gates.json", "GateTable")
}

// Gate is one feature gate that can be set.
type Gate struct {
	Name string `json:"name"`
	// Stage is such as alpha, beta, stable or deprecated.
	Stage   string `json:"stage"`
	Default bool   `json:"default"`
	// AlsoOff names the gates that had to go off with it, for the apiserver to start.
	AlsoOff []string `json:"alsoOff,omitempty"`
	// Conditions is what differs with the gate off. On the way up an object is made with it off, and on the way back with it on.
	Conditions []Condition `json:"conditions,omitempty"`
	// Toggle is on → off → on, and RoundTrip is upgrade → downgrade → upgrade.
	Toggle    GateTrial `json:"toggle"`
	RoundTrip GateTrial `json:"roundTrip"`
	// Reason says why a trial is inconclusive.
	Reason string `json:"reason,omitempty"`
}

// NotExercised is the verdict on a gate that no object was found to use. It is no pass.
const NotExercised Verdict = "not exercised"

// Answered reports whether both trials came to an end.
func (g Gate) Answered() bool {
	return g.Toggle.Verdict != Inconclusive && g.RoundTrip.Verdict != Inconclusive
}

// GateTrial is how the objects that use a gate came through a path, with an update at each stop.
type GateTrial struct {
	// Verdict is Pass if each could be updated wherever it was served, and kept its fields.
	Verdict  Verdict       `json:"verdict"`
	Objects  int           `json:"objects"`
	Problems []GateProblem `json:"problems,omitempty"`
	// Unserved counts the objects that some stop did not serve, and so left alone.
	Unserved int `json:"unserved,omitempty"`
}

// GateProblem is the first stop at which one object lost a field or could not be updated.
type GateProblem struct {
	Kind string `json:"kind"`
	// Field is the kind, path and value of the condition, which may be in a template of Kind.
	Field string `json:"field"`
	// At is such as "with the gate off" or "on 1.33.4".
	At     string `json:"at"`
	Effect Effect `json:"effect"`
}
