// Package reports holds the results of runs, the support matrix made of them, and their renderers.
package reports

import (
	"encoding/json"
	"slices"
	"time"
)

// APIVersion is the format version of results and matrices.
const APIVersion = "switchback/v1"

// Verdict is the answer about one path.
type Verdict string

// The verdicts, from best to worst.
const (
	Pass         Verdict = "pass"
	Warn         Verdict = "warn"
	Inconclusive Verdict = "inconclusive"
	Fail         Verdict = "fail"
)

var verdicts = []Verdict{Pass, Warn, Inconclusive, Fail}

// WorseThan compares two verdicts.
func (v Verdict) WorseThan(other Verdict) bool {
	return slices.Index(verdicts, v) > slices.Index(verdicts, other)
}

// Severity is how much a finding matters.
type Severity string

// The severities, from least to most.
const (
	Note    Severity = "note"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// AtLeast compares two severities.
func (s Severity) AtLeast(other Severity) bool {
	order := []Severity{Note, Warning, Error}
	return slices.Index(order, s) >= slices.Index(order, other)
}

// Result is what one run found. It is stored as result.json.
type Result struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Run

	Verdict Verdict `json:"verdict"`
	// Conclusive is false if the run was cut short, or a check lacked evidence that no error finding explains.
	Conclusive bool `json:"conclusive"`
	// AsExpected is whether the findings agree with the scenario's expectations. Without any, it is whether there was no error.
	AsExpected bool `json:"asExpected"`
	// Unexpected lists each disagreement.
	Unexpected []string `json:"unexpected,omitempty"`

	// NoExpectations is whether the scenario has none in force.
	NoExpectations bool `json:"noExpectations,omitempty"`
	// Lapsed holds the accepted findings that were looked for, and did not occur.
	Lapsed []Acceptance `json:"lapsed,omitempty"`
	// FailedInSetup is whether the path ended before it changed anything that was installed, so that it says nothing of an upgrade.
	FailedInSetup bool `json:"failedInSetup,omitempty"`

	Rollback Rollback  `json:"rollback"`
	Steps    []Step    `json:"steps"`
	Findings []Finding `json:"findings"`
	// Preexisting is what was wrong before any change: in a snapshot, or in what the scenario itself put in place.
	// It counts for neither the verdict nor the expectations.
	Preexisting []Finding `json:"preexisting,omitempty"`
	// FreshRoles holds, as manifests, the roles and bindings that grant too much, without what they have beyond a fresh install.
	FreshRoles string  `json:"freshRoles,omitempty"`
	Checks     []Check `json:"checks"`
	// Storage says in which versions each resource was stored after each step.
	Storage []StorageRow `json:"storage,omitempty"`
	// Coverage says how many of the served resources held an object.
	Coverage *Coverage `json:"coverage,omitempty"`
	Traffic  *Traffic  `json:"traffic,omitempty"`
	// FieldCoverage says how many fields the generated objects held.
	FieldCoverage []FieldCoverage `json:"fieldCoverage,omitempty"`
	// APIChanges holds what happens only to a cluster that uses some field, value or API. It counts for no verdict.
	APIChanges []APIComparison `json:"apiChanges,omitempty"`
	// LowestReady has each workload's worst moment in the steps that took pods off nodes, the worst first.
	LowestReady []Readiness `json:"lowestReady,omitempty"`
}

// Run says what was run, and how it ended.
type Run struct {
	// ID spells the backend, versions and variant. It is the name of the run's folder.
	ID          string            `json:"id"`
	Scenario    string            `json:"scenario"`
	Description string            `json:"description,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Variant     string            `json:"variant,omitempty"`
	Backend     string            `json:"backend"`
	// Versions are the Kubernetes versions along the path, such as 1.33.4, 1.34.3, 1.33.4.
	Versions []string `json:"versions"`
	// Command repeats the run.
	Command string `json:"command"`
	// Simulated names what was not real.
	Simulated []string `json:"simulated"`
	Binaries  []Binary `json:"binaries"`
	// Etcd lists the etcd versions that ran, in order.
	Etcd []string `json:"etcd,omitempty"`
	// Notes are things to know about how the run was made.
	Notes []string `json:"notes,omitempty"`
	// Unjudged is what the answer leaves out, mostly because pods were simulated. What a copy leaves out is in Snapshot.
	Unjudged []Unjudged `json:"unjudged,omitempty"`
	// Switchback is the version that made the run, and Platform is such as linux/amd64.
	Switchback string `json:"switchback,omitempty"`
	Platform   string `json:"platform,omitempty"`
	// Snapshot is set if the cluster was a copy of a real one.
	Snapshot *Snapshot `json:"snapshot,omitempty"`
	// Recipe is missing from a run that no scenario file describes, such as a hop of a route.
	Recipe *Recipe `json:"recipe,omitempty"`

	// WithinSkew is whether the version skew policy allows every state on the path.
	WithinSkew bool `json:"withinSkew"`
	// UpstreamSupported is whether Kubernetes supports the path. It supports no downgrade.
	UpstreamSupported bool `json:"upstreamSupported"`

	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	// Interrupted is whether a signal ended the run.
	Interrupted bool `json:"interrupted,omitempty"`
	// Failure says how the environment failed, if it did. That is never a finding.
	Failure string `json:"failure,omitempty"`
}

func (r Run) name() string {
	if r.Variant == "" {
		return r.Scenario
	}
	return r.Scenario + "/" + r.Variant
}

// Binary is one program that the run used.
type Binary struct {
	Program string `json:"program"`
	Version string `json:"version"`
	Source  string `json:"source"`
	Digest  string `json:"digest"`
}

// Outcome is how a step ended.
type Outcome string

// The outcomes of a step.
const (
	// Done includes a refusal that the scenario expected.
	Done Outcome = "done"
	// Refused means that the system under test declined the step, or a component failed in it.
	Refused Outcome = "refused"
	// Aborted means that the environment failed in the step, or a signal ended it.
	Aborted Outcome = "aborted"
	NotRun  Outcome = "not-run"
)

// Step is one numbered step of the plan.
type Step struct {
	Number  int     `json:"number"`
	ID      string  `json:"id,omitempty"`
	Title   string  `json:"title"`
	Outcome Outcome `json:"outcome"`
	// Seconds covers the action and the checks after it.
	Seconds float64 `json:"seconds"`
	// InsideSeconds is the part spent waiting on the system under test and its tools.
	InsideSeconds float64 `json:"insideSeconds,omitempty"`
	// APIDowntimeSeconds is how long the API, through the balancer, did not answer.
	APIDowntimeSeconds float64 `json:"apiDowntimeSeconds,omitempty"`
	// WorkloadDowntimeSeconds is how long a workload, through its Service, did not answer.
	WorkloadDowntimeSeconds float64 `json:"workloadDowntimeSeconds,omitempty"`
	// Skew explains each way in which the step leaves the skew policy.
	Skew []string `json:"skew,omitempty"`
	// Running is what the processes said of their versions after the step.
	Running []Running `json:"running,omitempty"`
}

// Running counts the processes of one component that ran one version.
type Running struct {
	// Component is such as "apiserver", "kubelet" or "release shop".
	Component string `json:"component"`
	// Version is empty for those that did not answer.
	Version string `json:"version"`
	Count   int    `json:"count"`
}

// Origin is where the objects or programs of a finding came from.
type Origin string

// The origins. What came with a snapshot is the scenario's, unless an apiserver made it.
const (
	FromKubernetes Origin = "kubernetes"
	FromRelease    Origin = "release"
	FromScenario   Origin = "scenario"
)

// FreshRolesFile is the name under which Result.FreshRoles stands beside result.json.
const FreshRolesFile = "fresh-roles.yaml"

// Finding is one cause, with the objects that it affects.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Origin says whose objects or programs it is about, and Release names the release if they are one's.
	Origin  Origin `json:"origin,omitempty"`
	Release string `json:"release,omitempty"`
	// Step and LastStep are the first and the last step after which the finding held.
	Step     int `json:"step"`
	LastStep int `json:"lastStep"`
	// Resolved is whether a later step made it go away.
	Resolved bool     `json:"resolved"`
	Objects  []Object `json:"objects"`
	// MadeOn is the newest version of Kubernetes that ran when the objects were made, if that is the same for all and the path has several.
	// Spared then counts the objects of their kinds that were made on another, and of which the rule says nothing.
	MadeOn string `json:"madeOn,omitempty"`
	Spared int    `json:"spared,omitempty"`

	Message string `json:"message"`
	Remedy  string `json:"remedy"`
	// Output quotes a log's last lines, or a tool's own words.
	Output string `json:"output,omitempty"`
	// Examples are made-up objects that show it.
	Examples []json.RawMessage `json:"examples,omitempty"`
	// Expected is whether the scenario expects or allows this finding, with all its objects, or the user has accepted it.
	Expected bool `json:"expected,omitempty"`
	// Accepted gives the user's reason.
	Accepted string `json:"accepted,omitempty"`
}

// Acceptance is an entry in a file of accepted findings. Its empty fields match anything.
type Acceptance struct {
	Rule     string `json:"rule" format:"rule"`
	Scenario string `json:"scenario,omitempty"`
	// Kind, Namespace and Name are an object's. In them, * stands for any text.
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	// Contains is a part of the finding's message, or of what it says of the object.
	Contains string `json:"contains,omitempty"`
	Reason   string `json:"reason"`
}

// Object identifies a Kubernetes object.
type Object struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	// Detail is what the finding says of this object in particular.
	Detail string `json:"detail,omitempty"`
}

// String gives "StatefulSet shop/db", or "ClusterRole admin".
func (o Object) String() string {
	if o.Namespace == "" {
		return o.Kind + " " + o.Name
	}
	return o.Kind + " " + o.Namespace + "/" + o.Name
}

// CheckStatus is whether a rule could be judged.
type CheckStatus string

// The statuses of a check.
const (
	// Checked means that the rule had all its evidence.
	Checked CheckStatus = "checked"
	// Blocked means that an error finding made evidence impossible to get. The run stays conclusive.
	Blocked CheckStatus = "blocked"
	// Unchecked means that evidence is missing for another reason. The run is inconclusive.
	Unchecked CheckStatus = "unchecked"
	// Newer means that the run was made by a release that did not gather the rule's evidence. It stays conclusive.
	Newer CheckStatus = "newer"
)

// Check says how far one rule got.
type Check struct {
	Rule   string      `json:"rule"`
	Status CheckStatus `json:"status"`
	// Examined counts what the rule looked at, in Unit.
	Examined int    `json:"examined"`
	Unit     string `json:"unit"`
	// Missing lists the evidence that it lacked.
	Missing []string `json:"missing,omitempty"`
}

// Possibility is yes, no or unknown.
type Possibility string

// The possibilities. Unknown means not examined.
const (
	Yes     Possibility = "yes"
	No      Possibility = "no"
	Unknown Possibility = "unknown"
)

// Rollback says whether the earlier apiserver could still read and serve all the data.
type Rollback struct {
	Possible Possibility `json:"possible"`
	// To is the version that was tried.
	To string `json:"to,omitempty"`
	// LostAtStep is the first step after which it could not.
	LostAtStep int `json:"lostAtStep,omitempty"`
	// Objects are those that it could not read or serve then.
	Objects []Object `json:"objects"`
	// Reason explains a no or an unknown that has no objects.
	Reason string `json:"reason,omitempty"`
	// Trials holds the answer after each step at which the way back was tried.
	Trials []WayBack `json:"trials,omitempty"`
}

// WayBack is whether an earlier version could read and serve the data as one step left it.
type WayBack struct {
	Step     int         `json:"step"`
	To       string      `json:"to"`
	Possible Possibility `json:"possible"`
	// Objects are those that it could not.
	Objects []Object `json:"objects,omitempty"`
}

// StorageRow counts one resource's objects by step and stored version.
type StorageRow struct {
	// Resource is such as deviceclasses.resource.k8s.io.
	Resource string         `json:"resource"`
	Counts   []StorageCount `json:"counts"`
}

// StorageCount is how many objects were stored in one version after one step.
type StorageCount struct {
	Step int `json:"step"`
	// Version is such as v1beta1, or "encrypted".
	Version string `json:"version"`
	Objects int    `json:"objects"`
}

// Coverage compares the built-in stored resources that were served on the path with those that held an object.
type Coverage struct {
	Served    int      `json:"served"`
	Covered   int      `json:"covered"`
	Uncovered []string `json:"uncovered,omitempty"`
}

// Traffic counts the requests that ran beside the path.
type Traffic struct {
	// Acknowledged, Refused and Unknown count writes by their answers.
	Acknowledged int `json:"acknowledged"`
	Refused      int `json:"refused"`
	Unknown      int `json:"unknown"`
	Reads        int `json:"reads"`
	WatchEvents  int `json:"watchEvents"`
	// WorkloadRequests counts requests to a workload through its Service.
	WorkloadRequests int `json:"workloadRequests,omitempty"`
	// GivenUp names the acknowledged writes that the restore of a snapshot undid.
	GivenUp []string `json:"givenUp,omitempty"`
}

// Readiness is how few of a workload's replicas were Ready at once.
type Readiness struct {
	Workload Object `json:"workload"`
	// Step is the first in which they were so few, and Before how many were Ready when it began.
	Step   int `json:"step"`
	Before int `json:"before"`
	Lowest int `json:"lowest"`
}
