package reports

// Bisection says where in a list of versions findings appear or disappear. It is stored as bisect.json.
type Bisection struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Scenario   string `json:"scenario"`
	// Param is the one that took each of Versions.
	Param    string   `json:"param"`
	Versions []string `json:"versions"`
	// Trials are the runs that were made, in the order of Versions.
	Trials []Trial `json:"trials"`
	Turns  []Turn  `json:"turns"`
	// Throughout holds the findings that both ends have.
	Throughout []BriefFinding `json:"throughout"`
	// Conclusive is whether each turn lies at one version, and nothing is unknown at either end.
	Conclusive bool `json:"conclusive"`
}

// Trial is one run of a bisection.
type Trial struct {
	Version string  `json:"version"`
	Verdict Verdict `json:"verdict"`
	// Folder is relative to bisect.json.
	Folder string `json:"folder"`
}

// Turn is where one finding appears or disappears.
type Turn struct {
	Finding BriefFinding `json:"finding"`
	Appears bool         `json:"appears"`
	// Before is the last version known to be like the first, and At the first known to differ.
	Before string `json:"before"`
	At     string `json:"at"`
	// Unknown are the versions between them, whose runs could not tell.
	Unknown []string `json:"unknown,omitempty"`
}
