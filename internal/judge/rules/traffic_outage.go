package rules

import (
	"fmt"
	"time"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var trafficOutage = Rule{
	Name: "traffic/outage", Severity: reports.Error,
	Headline: "there is an outage",
	Summary:  "the API, through the balancer, or a workload was down for longer than its budget",
	Doc: `An outage is a stretch in which every request fails. For the API these are the writes through the balancer, and
budgets.apiOutage limits it. Where pods really run, a small web server is also called through its Service, and budgets.workloadOutage
limits that.

Restarting the only control plane, or restoring a snapshot, takes the API away by design. That downtime is measured and is in the
result, but is no outage. A write that a working API turns down does not count as downtime.`,
	Remedy: "Move one member at a time, and wait until it is ready. If the downtime is acceptable, raise the budget.",
	unit:   "requests",
	check: func(q *pass) {
		traffic := q.Traffic
		if traffic == nil || len(traffic.Writes) == 0 {
			q.addGap(1, "no traffic ran")
			return
		}
		q.examined = len(traffic.Writes) + traffic.WorkloadRequests
		if traffic.Workload && traffic.WorkloadAnswers == 0 {
			q.addGap(1, "too little traffic: the workload never answered")
		}
		for _, outage := range traffic.Outages {
			what, budget := "the API", traffic.APIBudget
			if outage.Workload {
				what, budget = "a workload", traffic.WorkloadBudget
			}
			if first, length := unplanned(q, outage); length > budget {
				seen := q.event(first, noObject, "%s was down for longer than its budget of %s", what, budget)
				seen.output = evidence.Quote(fmt.Sprintf("down for %s: %s", length.Round(100*time.Millisecond), outage.Error))
			}
		}
	},
}

// unplanned returns the part of an outage that no step calls for, and the step in which that part began.
func unplanned(q *pass, outage evidence.Outage) (first int, length time.Duration) {
	for _, step := range q.observed() {
		byDesign := step.RestoredTo > 0 || q.Members == 1 && (step.Restarts || len(step.Failures) > 0)
		if part := outage.During(step); part > 0 && (outage.Workload || !byDesign) {
			if length += part; first == 0 {
				first = step.Number
			}
		}
	}
	return first, length
}
