package rules

import (
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var healthCanary = Rule{
	Name: "health/canary", Severity: reports.Error, Blocks: true,
	Headline: "a controller stops working",
	Summary:  "scheduling, cascading deletion or namespace deletion no longer works",
	Doc: `A control plane can be ready while one of its controllers is stuck. So after each step that changes or restarts a component, or
changes a release, a CRD, admission or an APIService, three canaries must each succeed within deadlines.canary: a pod that fits any node
is scheduled, a dependent is collected after its owner is deleted, and an empty namespace goes away. An APIService with no pod behind it
ends the last wait early.

The default deadline allows for the garbage collector, which waits 30 seconds for a resource that it cannot list before it goes on
without it.`,
	Remedy: "Read the leading controller-manager's or scheduler's log. " +
		"One API that cannot be listed, such as a CRD with a dead conversion webhook or an unavailable APIService, is the usual cause.",
	unit: "canaries",
	check: func(q *pass) {
		// from holds, for each ability that does not work, whose step broke it.
		from := map[string]source{}
		for _, step := range q.observed() {
			if !step.Restarts && len(step.Canaries) == 0 && step.Gaps[evidence.Canaries] == "" {
				continue
			}
			q.has(step, evidence.Canaries) // Those that could be tried still count.
			for _, canary := range step.Canaries {
				q.examined++
				deadBefore := func(c evidence.Canary) bool { return c.Ability == canary.Ability && c.Problem != "" }
				switch first := q.Steps[0]; {
				case canary.Problem == "":
					delete(from, canary.Ability)
				case step != first && q.inherited(first) && slices.ContainsFunc(first.Canaries, deadBefore):
					q.addGap(step.Number, "%s did not work in the copy before the first step either", canary.Ability)
				default:
					seen := q.state(step.Number, noObject, "%s does not work", canary.Ability)
					if from[canary.Ability] == (source{}) {
						if from[canary.Ability] = fromRelease(step.Release); step.Restarts {
							from[canary.Ability] = kubernetes
						}
					}
					seen.source = from[canary.Ability]
					if seen.output = canary.Problem; strings.Contains(string(canary.Problem), "APIService") {
						seen.remedy = "Delete the APIService that is named, or bring its server back. " +
							"A release that stops serving an aggregated API must remove its APIService."
					}
				}
			}
		}
	},
}
