package rules

import (
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var nodesWebhookDown = Rule{
	Name: "nodes/webhook-down", Severity: reports.Error,
	Headline: "a drain takes a webhook down",
	Summary:  "a node rollout takes down the pods of a webhook that fails closed",
	Doc: `The rule fires when a drain in a rollNodes step evicts the last ready pods of a Service that serves an admission webhook with
failurePolicy: Fail. It goes by the webhook's rules and selectors, since a copy calls no webhook.

It is an error if the webhook is asked about the making of its own pods, which then never come back. It is a warning if it is asked about
other pods, evictions or nodes, or if it has matchConditions that may spare its own. Any other only holds up writes to what it guards,
and is a note.`,
	Remedy:  "Leave the webhook's own namespace out of its namespaceSelector, and run two replicas with a PodDisruptionBudget.",
	edition: evidence.WithControllers,
	unit:    "steps",
	check: func(q *pass) {
		q.eachRollout(func(step int, rollout *evidence.Rollout) {
			for _, outage := range rollout.Outages {
				for _, hook := range outage.Webhooks {
					seen := q.event(step, hook.Configuration, "a drain takes down %s, and these webhooks then refuse ", outage.Service)
					const replicas = "Run two replicas of the webhook on different nodes, with a PodDisruptionBudget"
					switch {
					case hook.Itself:
						seen.message += "the pods that would bring it back"
					case hook.Pods:
						seen.message += "the pods and nodes that the rollout needs"
						seen.severity, seen.remedy = reports.Warning, replicas+"."
					default:
						seen.message, seen.severity = seen.message+"writes to what they guard", reports.Note
						seen.remedy = replicas + ", or deploy nothing during the rollout."
					}
				}
			}
		})
	},
}
