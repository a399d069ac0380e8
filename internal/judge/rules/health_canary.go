package rules

import (
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var healthCanary = Rule{
	Name: "health/canary", Severity: reports.Error, Blocks: true,
	Summary: "scheduling, cascading deletion or namespace deletion no longer works",
	Doc: `A control plane can be ready while one of its controllers is stuck. So after each step that changes or restarts a component,
three canaries must each succeed within deadlines.canary: a pod that fits any node is scheduled, a dependent is collected after its
owner is deleted, and an empty namespace goes away.

The default deadline allows for the garbage collector, which waits 30 seconds for a resource that it cannot list before it goes on
without it.`,
	Remedy: "Read the leading controller-manager's or scheduler's log. " +
		"One API that cannot be listed, such as a CRD with a dead conversion webhook or an unavailable APIService, is the usual cause.",
	unit: "canaries",
	check: func(q *pass) {
		for _, step := range q.observed() {
			if !step.Restarts {
				continue
			}
			q.has(step, evidence.Canaries) // Those that could be tried still count.
			for _, canary := range step.Canaries {
				q.examined++
				deadBefore := func(c evidence.Canary) bool { return c.Ability == canary.Ability && c.Problem != "" }
				switch first := q.Steps[0]; {
				case canary.Problem == "":
				case step != first && q.inherited(first) && slices.ContainsFunc(first.Canaries, deadBefore):
					q.addGap(step.Number, "%s did not work in the copy before the first step either", canary.Ability)
				default:
					q.state(step.Number, noObject, "%s does not work", canary.Ability).output = canary.Problem
				}
			}
		}
	},
}
