package reports

// Route says which ways between the versions of one release are safe.
type Route struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Scenario   string `json:"scenario"`
	// Release is its name, and Versions are in order, the oldest first.
	Release  string   `json:"release"`
	Versions []string `json:"versions"`
	// Hops holds each ordered pair of versions.
	Hops []Hop `json:"hops"`
	// RequiredStops are the versions that every way from an earlier to a later one goes through.
	RequiredStops []Stop `json:"requiredStops"`
	// OneWay holds the safe hops to a later version that no sequence of hops undoes.
	OneWay []Pair `json:"oneWay"`
	// Unreachable holds the later versions to which there is no way at all.
	Unreachable []Pair `json:"unreachable"`
	// Conclusive is whether every hop is known to be safe or unsafe.
	Conclusive bool `json:"conclusive"`
	// Clusters counts those that were started.
	Clusters int `json:"clusters"`
}

// Pair is a version to leave, and one to arrive at.
type Pair struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Hop is the direct move between a pair.
type Hop struct {
	Pair
	// Safe is Yes for a move that gave neither an error nor a warning.
	Safe     Possibility `json:"safe"`
	Findings []Finding   `json:"findings"`
	// Reason says why Safe is Unknown.
	Reason string `json:"reason,omitempty"`
	// Run is the folder of the run that made the move, relative to the route's files.
	Run string `json:"run,omitempty"`
}

// Stop is a version that cannot be skipped between a pair.
type Stop struct {
	Version string `json:"version"`
	Pair
}
