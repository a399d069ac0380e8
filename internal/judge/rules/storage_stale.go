package rules

import (
	"github.com/switchback-k8s/switchback/reports"
)

// rewriteCommand is how an operator migrates a resource's storage.
const rewriteCommand = "kubectl get RESOURCE -A -o json | kubectl replace -f -"

var storageStale = Rule{
	Name: "storage/stale", Severity: reports.Note,
	Headline: "objects keep an earlier encoding",
	Summary:  "objects are still in an earlier encoding",
	Doc: `An object's encoding changes only when it is written, so after a version change it may be stored in a version, or under a key,
that no running apiserver writes. That is harmless until a release stops reading that encoding.

The stored bytes are compared with each apiserver's storageVersionHash and encryption configuration.`,
	Remedy: "Write them again (" + rewriteCommand + ") once you no longer need to go back, " +
		"and before a release drops their encoding.",
	unit: "stored objects",
	check: func(q *pass) {
		for _, step := range q.answered() {
			view := q.view(step)
			for _, object := range step.Objects {
				q.examined++
				if view.Stale(object) && !view.Unreadable(object) {
					now := view.Serving(object.Group, object.Kind)[0]
					q.state(step.Number, object.Reported(""), "%s are still %s; writes now use %s", now.Name(), storedAs(object),
						now.Storage())
				}
			}
		}
	},
}
