package rules

import (
	"fmt"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var nodesServiceDown = Rule{
	Name: "nodes/service-down", Severity: reports.Warning,
	Headline: "a drain takes a Service down",
	Summary:  "a node rollout leaves a Service with no ready endpoint",
	Doc: `In a rollNodes step, a drain evicts at once all the pods that their budgets let go. The rule fires when those were all the ready
pods of a Service. How long the outage lasts depends on how fast the pods start, which a simulated node does not show.

A Service with a single pod, or in a cluster with a single worker, was never meant to outlast a node, and is a note.
Pods that the rollout itself happened to put on one node are left out.`,
	Remedy:  "Spread the pods over nodes, or give them a PodDisruptionBudget with maxUnavailable: 1.",
	edition: evidence.WithControllers,
	unit:    "steps",
	check: func(q *pass) {
		q.eachRollout(func(step int, rollout *evidence.Rollout) {
			for _, outage := range rollout.Outages {
				service := outage.Service
				service.Detail = "on " + few(outage.Nodes)
				switch {
				case outage.Pods == 1:
					seen := q.event(step, service, "%s has one pod, and no ready endpoint while that moves", subject)
					seen.severity, seen.remedy = reports.Note, "Run a second replica, if the Service must stay up."
				case len(rollout.Pools) == 1 && rollout.Pools[0].Nodes == 1:
					seen := q.event(step, service, "the cluster has one worker, so %s has no ready endpoint while that is drained", subject)
					seen.severity, seen.remedy = reports.Note, "Add a worker or a PodDisruptionBudget, if the Service must stay up."
				case outage.Evicted < outage.Pods:
					service.Detail = fmt.Sprintf("the last %d of %d, %s", outage.Evicted, outage.Pods, service.Detail)
					seen := q.event(step, service, "a drain evicts the last ready pods of %s, while the others are down", subject)
					seen.remedy = "See that the other pods can run, and give them all a PodDisruptionBudget with minAvailable: 1."
				default:
					service.Detail = fmt.Sprintf("%d pods %s", outage.Pods, service.Detail)
					q.event(step, service, "a drain evicts all the pods of %s at once", subject)
				}
			}
		})
	},
}
