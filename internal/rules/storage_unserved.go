package rules

import (
	"fmt"
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

var storageUnserved = Rule{
	Name: "storage/unserved", Severity: reports.Warning,
	Summary: "etcd holds objects that no running API serves",
	Doc: `An object whose kind no running apiserver serves, in any version, cannot be seen, changed or deleted. The garbage collector and the namespace controller pass it by, and it comes back, as it was, when the kind is served again.

The kind is taken from the stored bytes. The apiserver's own bookkeeping keys, which have no API by design, are exempt.`,
	Remedy: "Delete these objects before this step, or keep their API on (runtimeConfig, featureGates). They do no harm while unserved, but return with the next upgrade.",
	unit:   "stored objects",
	check: func(q *inquiry) {
		for _, step := range q.answered() {
			if len(step.Servers) < q.Members {
				continue // A member that did not answer may serve them.
			}
			view, undiscovered := q.view(step), map[string]bool{}
			for _, object := range step.Objects {
				q.examined++
				if view.Unserved(object) {
					kind := strings.TrimSuffix(object.Kind+"."+object.Group, ".")
					q.see(sighting{step: step.Number, lasting: true, object: object.Reported(""), message: fmt.Sprintf("no API serves %s, %s", kind, storedAs(object))})
				} else if len(view.Serving(object.Group, object.Kind)) == 0 && !undiscovered[object.Group] {
					undiscovered[object.Group] = true
					q.lack(step.Number, "discovery failed for the group "+object.Group)
				}
			}
		}
	},
}
