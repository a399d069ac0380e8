package evidence

import (
	"slices"
	"time"
)

// Balancer is the endpoint that is no single member's. With one member, it is the only endpoint.
const Balancer = 0

// Traffic is the history of the requests that ran beside the path. An endpoint is a member's number, or Balancer.
type Traffic struct {
	// APIBudget and WorkloadBudget limit one stretch of downtime.
	APIBudget      time.Duration `json:"apiBudget"`
	WorkloadBudget time.Duration `json:"workloadBudget"`

	Endpoints []int    `json:"routes"`
	Writes    []Write  `json:"writes"`
	Reads     int      `json:"reads"`
	Watches   []Watch  `json:"watches"`
	Outages   []Outage `json:"outages,omitempty"`
	// Workload is whether a workload was to be called, and WorkloadAnswers how often it answered.
	Workload         bool `json:"workload,omitempty"`
	WorkloadRequests int  `json:"workloadRequests,omitempty"`
	WorkloadAnswers  int  `json:"workloadAnswers,omitempty"`
}

// Answer is how a write ended.
type Answer string

// The answers. An Unknown write may or may not have taken effect.
const (
	Acknowledged Answer = "acknowledged"
	Rejected     Answer = "refused"
	Unknown      Answer = "unknown"
)

// Write is the creation of one ConfigMap, which nothing changes or deletes afterwards.
type Write struct {
	Name     string `json:"name"`
	Endpoint int    `json:"route"`
	Step     int    `json:"step"`
	Answer   Answer `json:"answer"`
	// Revision is that of an acknowledged write.
	Revision int64 `json:"revision,omitempty"`
	// GoneAt is the first step after which etcd, read at a later revision, did not hold it.
	GoneAt int `json:"goneAt,omitempty"`
	// MissedAt is the first step in which a read, begun after the acknowledgement, did not find it.
	MissedAt int `json:"missedAt,omitempty"`
}

// Watch is one unbroken watch, or one list, which saw every write with a revision above From and up to To.
type Watch struct {
	Endpoint int `json:"route"`
	// From is 0 for a list.
	From int64 `json:"from"`
	To   int64 `json:"to"`
	// Step is the one in which it reached To.
	Step int `json:"step"`
	// Seen holds the revisions of the writes that it delivered.
	Seen []int64 `json:"seen"`
}

// Outage is a stretch in which every request failed.
type Outage struct {
	// Workload is whether they were calls to the workload. Otherwise they were writes through the balancer.
	Workload bool      `json:"workload,omitempty"`
	From     time.Time `json:"from"`
	To       time.Time `json:"to"`
	// Error is the first request's.
	Error Quote `json:"error"`
}

// During returns how much of the outage fell in a step.
func (o Outage) During(step *Step) time.Duration {
	return max(0, time.Duration(min(o.To.UnixNano(), step.Ended.UnixNano())-max(o.From.UnixNano(), step.Began.UnixNano())))
}

// GivenUp reports whether the restore of an earlier snapshot explains why a write is gone.
func (r *Run) GivenUp(write Write) bool {
	if write.GoneAt == 0 {
		return false
	}
	// The loss shows at the first census after the restore, which need not be that of the same step.
	return slices.ContainsFunc(r.Steps[:write.GoneAt], func(step *Step) bool {
		return step.Number >= write.Step && step.RestoredTo > 0 && write.Revision > step.RestoredTo
	})
}

// ProbeNamespace holds Switchback's own traffic and probes. Its canaries' namespaces start with this name too.
const ProbeNamespace = "switchback-probes"
