package rules

import (
	"strings"

	"github.com/switchback-k8s/switchback/reports"
)

var storageUnserved = Rule{
	Name: "storage/unserved", Severity: reports.Warning,
	Headline: "objects are left that no API serves",
	Summary:  "etcd holds objects that no running API serves",
	Doc: `An object whose kind no running apiserver serves, in any version, cannot be seen, changed or deleted. The garbage collector and
the namespace controller pass it by, and it comes back, as it was, when the kind is served again.

The kind is taken from the stored bytes. The apiserver's own bookkeeping keys, which have no API by design, are exempt. Objects that
Kubernetes made for itself give only a note.`,
	Remedy: "Export and delete them while their API is still served. Afterwards nothing can reach them, and they return when it " +
		"is served again. If you need them, keep the API on with the apiserver's --runtime-config and --feature-gates, where it has them.",
	unit: "stored objects",
	check: func(q *pass) {
		for _, step := range q.answered() {
			if len(step.Servers) < q.Members {
				continue // A member that did not answer may serve them.
			}
			view, undiscovered := q.view(step), map[string]bool{}
			for _, object := range step.Objects {
				q.examined++
				if view.Unserved(object) {
					kind := strings.TrimSuffix(object.Kind+"."+object.Group, ".")
					seen := q.state(step.Number, object.Reported(""), "no API serves %s, %s", kind, storedAs(object))
					seen.ownRemedy = "Leave them. Kubernetes made them for itself, does without them on this version, and takes " +
						"them up again after the next upgrade."
				} else if len(view.Serving(object.Group, object.Kind)) == 0 && !undiscovered[object.Group] {
					undiscovered[object.Group] = true
					q.addGap(step.Number, "discovery failed for the group %s", object.Group)
				}
			}
		}
	},
}
