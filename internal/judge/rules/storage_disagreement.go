package rules

import (
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var storageDisagreement = Rule{
	Name: "storage/disagreement", Severity: reports.Note,
	Headline: "members write different encodings",
	Summary:  "HA members write one resource in different encodings",
	Doc: `While members differ, an object's encoding depends on which of them wrote it last. A migration made in that state proves
nothing, so migrateStorage refuses it.

The rule compares the storageVersionHash and encryption key of every resource that more than one member serves.`,
	Remedy: "Bring all members to one version before migrating storage.",
	unit:   "resources served by several members",
	check: func(q *pass) {
		for _, step := range q.answered() {
			compared := map[string]bool{}
			for _, server := range step.Servers {
				for _, resource := range server.Resources {
					if resource.StorageHash != "" && !compared[resource.Name()] {
						compared[resource.Name()] = true
						compareStorage(q, step, q.view(step).Serving(resource.Group, resource.Kind))
					}
				}
			}
		}
	},
}

func compareStorage(q *pass, step *evidence.Step, serving []*evidence.Resource) {
	if len(serving) < 2 {
		return
	}
	q.examined++
	var ways []string
	for _, resource := range serving {
		ways = append(ways, resource.Storage())
	}
	slices.Sort(ways)
	if ways = slices.Compact(ways); len(ways) > 1 {
		q.state(step.Number, noObject, "members write %s as %s", serving[0].Name(), strings.Join(ways, " and as "))
	}
}
