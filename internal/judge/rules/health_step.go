package rules

import (
	"github.com/switchback-k8s/switchback/reports"
)

var healthStep = Rule{
	Name: "health/step", Severity: reports.Error, Blocks: true,
	Headline: "the change is refused",
	Summary:  "the system under test refused a step",
	Doc: `A step that the apiserver, kubeadm, etcd or a command declines, an assert that does not come true, and a step that outlasts its
timeout all end the path. The finding has the refusal's own words.

A step with expectRefusal is the other way round: the rule fires if it succeeds, is refused in other words, or runs out of time. Only
the words of whoever refused are compared. A refused update to a wanted object is left to objects/unwritable, and a drain that cannot
finish to nodes/drain-blocked.`,
	Remedy: "Nothing after this could be tried. The quoted message says what is in the way: put that right, and try again.",
	unit:   "steps",
	check: func(q *pass) {
		for _, step := range q.observed() {
			q.examined++
			if refusal := step.Refusal; refusal != nil && !refusal.Update && refusal.Drain == nil {
				seen := q.event(step.Number, noObject, "%s", refusal.Message)
				seen.output = refusal.Words
				if refusal.Object != nil {
					seen.object = *refusal.Object
				}
				if !step.Restarts {
					seen.source = fromRelease(step.Release)
				}
			}
		}
	},
}
