package evidence

import (
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

// The editions of the evidence. A rule does not judge a run from before the edition that it needs.
const (
	// WithOutlook added the Outlook, and the facts about Services, Secrets, claims and rollout strategies.
	WithOutlook = 1
	// WithControllers added which controllers ran, the requests that were never allowed, node rollouts, and the Original.
	WithControllers = 2
	// Edition is what this release gathers.
	Edition = WithControllers
)

// The parts of an Outlook. Its creations and drift belong to DryRuns.
const (
	NextPods  Part = "next-pods"
	Writes    Part = "writes"
	Addresses Part = "addresses"
	Tokens    Part = "tokens"
	Access    Part = "access"
)

// Outlook is what would happen next: the apiservers' answers to requests that nobody has had to make yet.
type Outlook struct {
	// NextPods is about one pod from each workload's template.
	NextPods Answers `json:"nextPods,omitzero"`
	// Writes is about a small change to each object.
	Writes Answers `json:"writes,omitzero"`
	// Creations is about creating each manifest anew, and Drift about how the outcome differs from what is installed.
	Creations Answers `json:"creations,omitzero"`
	Drift     Answers `json:"drift,omitzero"`
	// Addresses is about asking for the cluster IPs and node ports that Services hold.
	Addresses Answers `json:"addresses,omitzero"`
	// Tokens holds each ServiceAccount token made so far, after a step that restarted components.
	Tokens []Token `json:"tokens,omitempty"`
	// Reviewed counts the requests that were put to the authorizer, and Denials holds those that it had once allowed.
	Reviewed int      `json:"reviewed,omitempty"`
	Denials  []Denial `json:"denials,omitempty"`
	// Warnings are the Warning events of the step.
	Warnings []Warning `json:"warnings,omitempty"`
}

// Answers lists what went wrong when one question was asked about some objects. It went well for all others.
type Answers struct {
	Asked    int       `json:"asked,omitempty"`
	Problems []Problem `json:"problems,omitempty"`
}

// Problem is one bad answer about one object.
type Problem struct {
	reports.Object
	Cause Cause `json:"cause"`
	Words Quote `json:"words,omitempty"`
	// Fields are paths, or for an unmet need the names of what is needed.
	Fields []string `json:"fields,omitempty"`
	// Split is whether another member accepted the write that one refused.
	Split bool `json:"split,omitempty"`
}

// Cause tells problems apart.
type Cause string

// The causes.
const (
	// Refused is a request that a member refused, and Invalid one that a twin refused for the object's own content.
	Refused Cause = "refused"
	Invalid Cause = "invalid"
	// Dropped fields were sent and not returned.
	Dropped Cause = "dropped"
	// NotAdded fields are those that admission used to add to a pod, and Altered ones have other values than in the pod before.
	NotAdded Cause = "not-added"
	Altered  Cause = "altered"
	// Unmet is a Secret, ConfigMap, key or claim that a pod needs in order to start.
	Unmet Cause = "unmet"
	// ApplyRefused and StatusRefused are writes by server-side apply and to the status. NoStatus means that the subresource is gone.
	ApplyRefused  Cause = "apply-refused"
	StatusRefused Cause = "status-refused"
	NoStatus      Cause = "no-status"
	// FinalStatusRefused is StatusRefused for a Job that has finished.
	FinalStatusRefused Cause = "final-status-refused"
	// Outdated fields have not followed their manifest or their controller, and OldDefault ones keep a default that has changed.
	Outdated   Cause = "outdated"
	OldDefault Cause = "old-default"
	// HelmCRD is Outdated, for a CRD from a chart's crds folder. One that is NotInstalled has been added to that folder.
	HelmCRD      Cause = "helm-crd"
	NotInstalled Cause = "not-installed"
	// Reissued is an address that a member gave to a second Service.
	Reissued Cause = "reissued"
)

// Token is the apiservers' word on a ServiceAccount token.
type Token struct {
	// Issued is the step after which it was made.
	Issued int `json:"issued"`
	// Refusal is empty if every member accepted it.
	Refusal Quote `json:"refusal,omitempty"`
}

// Denial is a request that an identity was allowed earlier, and is not now.
type Denial struct {
	// Identity is a ServiceAccount, a User or a Group.
	Identity ID `json:"identity"`
	// Request is such as "list pods in shop", and Resource such as deployments.apps. That is empty for a path.
	Request  string `json:"request"`
	Resource string `json:"resource,omitempty"`
	// Binding had allowed it. It is zero for a request that is known only from the audit log.
	Binding ID `json:"binding,omitzero"`
	// Unbound is whether the role still has the permission, and the identity has lost its binding to that and got no other.
	Unbound bool `json:"unbound,omitempty"`
	// Attempted is whether the identity has really made the request since, and been refused.
	Attempted bool `json:"attempted,omitempty"`
	// Never marks a request that a ServiceAccount made in this step, and that it is not known ever to have been allowed.
	Never bool `json:"never,omitempty"`
}

// Warning is a Warning event.
type Warning struct {
	// About is the UID of its object.
	About string `json:"about"`
	Words Quote  `json:"words"`
}

// Reconfigures reports whether the step changed a version, a setting, a release, a CRD, admission or an APIService.
func (s *Step) Reconfigures() bool {
	return s.Moves || s.Release != "" || s.Wrote(ID.Configures)
}

// Wrote reports whether some object of a chosen sort was written in the step, by anyone.
func (s *Step) Wrote(chosen func(ID) bool) bool {
	return slices.ContainsFunc(s.Changes, func(c Change) bool { return chosen(c.Object.ID) })
}

// Configures reports whether writing the object can change what the API accepts or serves, or is Helm's mark of a change.
func (id ID) Configures() bool {
	return id.Group == "apiextensions.k8s.io" || id.Group == "admissionregistration.k8s.io" || id.Group == "apiregistration.k8s.io" ||
		id.IsHelmRecord()
}

// IsHelmRecord reports whether an object is Helm's record of one revision.
func (id ID) IsHelmRecord() bool {
	return (id.Is("", "Secret") || id.Is("", "ConfigMap")) && strings.HasPrefix(id.Name, "sh.helm.release.v1.")
}

// Service is where a Service can be reached, and where it leads.
type Service struct {
	// Addresses maps a name such as "cluster IP" or "node port of 80/TCP" to a value such as 10.96.0.7 or 30080.
	Addresses map[string]string `json:"addresses,omitempty"`
	// Ports holds the number and any name of each.
	Ports []string `json:"ports,omitempty"`
	// Ready counts the ready endpoints of each port, such as 80/TCP, or of "" if it has none. It is nil for an ExternalName.
	Ready map[string]int `json:"ready,omitempty"`
	// Backends holds the UIDs of the controllers of its Ready pods, or of those pods that have none.
	Backends []string `json:"backends,omitempty"`
	// Why says what keeps it, or one of its ports, from having endpoints.
	Why string `json:"why,omitempty"`
}

// Link names another object, and for a Service one of its ports, by number or by name.
type Link struct {
	ID
	Port string `json:"port,omitempty"`
}

// Stated is what a manifest says of the things whose change is harmless only if it was asked for.
type Stated struct {
	Replicas *int64 `json:"replicas,omitempty"`
	// Addresses are the cluster IPs and node ports that it pins.
	Addresses []string `json:"addresses,omitempty"`
	// Keys are those of a Secret whose values the manifest gave, and Generated those that come out differently at each rendering.
	Keys      []string `json:"keys,omitempty"`
	Generated []string `json:"generated,omitempty"`
	// Kept is whether Helm is to leave the object when it uninstalls the release.
	Kept bool `json:"kept,omitempty"`
}
