package rules

import (
	"fmt"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var orphansOwner = Rule{
	Name: "orphans/owner", Severity: reports.Warning,
	Headline: "owner references lead nowhere",
	Summary:  "an owner reference that is dead or can never be resolved",
	Doc: `Owner references are resolved as the garbage collector resolves them: by API version, kind and name, in the dependent's own
namespace, and then by UID.

A reference to an API version that is not served, or from a cluster-scoped object to a namespaced owner, can never be resolved, so its
object is never collected. A reference whose owner is gone should get its object collected; the rule fires only if that has not
happened after deadlines.deletion.`,
	Remedy: "Correct the reference, or delete the object.",
	unit:   "owner references",
	check: func(q *pass) {
		for _, step := range q.answered(evidence.Settled) {
			if len(step.Servers) < q.Members {
				continue // A member that did not answer may serve the owners.
			}
			view := q.view(step)
			for _, object := range step.Objects {
				if view.Unserved(object) || view.Unreadable(object) || !object.Deleting.IsZero() {
					continue
				}
				for _, owner := range object.Owners {
					q.examined++
					if message, remedy := ownerProblem(view.OwnerState(object, owner), object, owner); message != "" {
						detail := fmt.Sprintf("owned by %s %s", owner.Kind, owner.Name)
						q.state(step.Number, object.Reported(detail), "%s", message).remedy = remedy
					}
				}
			}
		}
	},
}

func ownerProblem(state evidence.OwnerState, object *evidence.Object, owner evidence.Owner) (message, remedy string) {
	switch {
	case state == evidence.VersionUnserved:
		return fmt.Sprintf("owner references name %s in %s, which is not served, so their objects can never be collected", owner.Kind,
				owner.APIVersion),
			"Change the references to a served API version before that one is removed."
	case state == evidence.OutOfScope:
		return fmt.Sprintf("cluster-scoped objects name a namespaced %s as owner, so they can never be collected", owner.Kind),
			"Give them a cluster-scoped owner, or remove them by a finalizer."
	case state == evidence.Dead && object.Overdue:
		return "the owners of these objects are gone, and the garbage collector has not acted",
			"Read the controller-manager's log for what holds the garbage collector up."
	}
	return "", ""
}
