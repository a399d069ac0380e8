package rules

import (
	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var nodesDrainBlocked = Rule{
	Name: "nodes/drain-blocked", Severity: reports.Error,
	Headline: "a drain cannot finish",
	Summary:  "a drain cannot finish",
	Doc: `A drain goes through the eviction API, which honours disruption budgets. The rule fires for a drain or replaceNodeGroup step,
and for the drain before a kubelet's upgrade on kind. It ends the path, except in a rollNodes step, which
deletes the pods and goes on. There a pod that had not been Ready for five minutes in the original stays so, as does its successor.

A drain is given up as soon as a budget could not let a pod go even if all of its pods that can run were Ready. Any other refusal, a
budget or workload that an operator or autoscaler may change, and a pod that does not stop are given until deadlines.drain.`,
	Remedy: "Add replicas, loosen the budget, or give the evicted pods somewhere to run.",
	unit:   "steps",
	check: func(q *pass) {
		q.eachRollout(func(step int, rollout *evidence.Rollout) {
			for _, held := range rollout.Held {
				workload := held.Workload
				workload.Detail = phrase.Join("; ", "first on "+held.Node, held.Detail)
				seen := q.event(step, workload, "a drain cannot finish, because of %s", held.Cause)
				seen.remedy, seen.output = "The drain needs "+held.Need+".", held.Words
			}
		})
		for _, step := range q.observed() {
			if step.Refusal == nil || step.Refusal.Drain == nil {
				continue
			}
			for _, pod := range step.Refusal.Drain.Pods {
				object := reports.Object{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, Detail: pod.Detail}
				seen := q.event(step.Number, object, "the drain of %s cannot finish, because of %s", step.Refusal.Drain.Node, pod.Cause)
				seen.remedy, seen.output = "The drain needs "+pod.Need+".", step.Refusal.Words
			}
		}
	},
}
