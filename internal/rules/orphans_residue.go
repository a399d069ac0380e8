package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var orphansResidue = Rule{
	Name: "orphans/residue", Severity: reports.Warning,
	Summary: "an object or RBAC rule that a fresh install of the final state lacks",
	Doc: `At the end of the path Switchback builds a twin: a fresh cluster at the final versions and settings, with every apply and patch that still stands, and each release at its final version alone. Whatever the travelled cluster holds beyond the twin is residue, and so is each permission or subject that a role or binding has beyond the twin's. No list of known leftovers is kept.

Generated and hashed parts of names are ignored, except in an object that a release has dropped. Events, leases, allocated addresses, a workload's own pods and revisions, Helm's records, and nodes with what they own are not residue. Neither is what an exec made, since the twin never repeats one, or what came with a snapshot. Objects that are unserved or being deleted are left to their own rules.`,
	Remedy: "Nothing removes these by itself. Delete them by hand if they are not meant to stay; permissions that stay keep granting access.",
	unit:   "objects compared with the twin",
	check: func(q *inquiry) {
		end := q.end()
		switch {
		case end == nil:
		case q.Twin == nil:
			q.lack(end.Number, "the path did not reach its end, so no twin was built")
		case q.Twin.Gap != "":
			q.lack(end.Number, "the twin could not be built: "+q.Twin.Gap)
		default:
			compareWithTwin(q, end)
		}
	},
}

func compareWithTwin(q *inquiry, end *evidence.Step) {
	view, twin, origins := q.view(end), q.twinView(), originsAt(q, end)
	fresh := map[evidence.ID]bool{}
	for _, object := range slices.Concat(q.Twin.Objects, q.Twin.Unmixed) {
		fresh[stableID(object)] = true
	}
	for _, object := range end.Objects {
		if transient(object) || helmHistory(object) || view.Unserved(object) || !object.Deleting.IsZero() {
			continue
		}
		q.examined++
		if counterpart := twin.Named(object.ID); counterpart != nil {
			compareGrants(q, end, object, counterpart)
			continue
		}
		born, dropped := q.born(object, end), droppedAt(q, object, end)
		if (fresh[stableID(object)] || q.inherited(born)) && dropped == 0 || origins.wanted[object.ID] || origins.commanded(object) || slices.Contains(q.Twin.Skipped, born.Number) {
			continue
		}
		// What a leftover owns goes with it, and is not listed again.
		if line := lineage(view, object); len(object.Owners) > 0 && (len(line) == 1 || !fresh[stableID(line[1])] || transient(line[1])) {
			continue
		}
		q.see(sighting{
			step: end.Number, since: cmp.Or(dropped, leftAt(q, born, end)), object: object.Reported(""),
			message: fmt.Sprintf("a fresh install lacks these objects, which step %d made (%s)", born.Number, born.Title),
		})
	}
}

// transient reports whether two healthy installs may differ in having the object.
func transient(object *evidence.Object) bool {
	history := object.ControllerIndex() >= 0 && (object.Is("", "Pod") || object.Is("apps", "ControllerRevision") || stableName(object) != object.Name)
	return history || object.Expires || object.Is("", "Event") || object.Is("", "Node") ||
		object.Group == "coordination.k8s.io" || object.Is("networking.k8s.io", "IPAddress")
}

func compareGrants(q *inquiry, end *evidence.Step, object, counterpart *evidence.Object) {
	var extra []string
	var since *evidence.Step
	for _, grant := range object.Grants {
		if slices.Contains(counterpart.Grants, grant) {
			continue
		}
		first := q.firstHeld(end, func(v *evidence.View) bool {
			earlier := v.Named(object.ID)
			return earlier != nil && slices.Contains(earlier.Grants, grant)
		})
		if !first.Opaque && !q.inherited(first) {
			extra, since = append(extra, grant), cmp.Or(since, first)
		}
	}
	if len(extra) > 0 {
		q.see(sighting{
			step: end.Number, since: leftAt(q, since, end), object: object.Reported(some(extra)),
			message: "these roles and bindings grant more than in a fresh install",
		})
	}
}

// leftAt returns the step to blame for a leftover. For what the control plane made, that is the last change of
// versions after its birth; for anything else, the last step that took something away. Failing one, the other will do.
func leftAt(q *inquiry, born, end *evidence.Step) int {
	causes := []func(*evidence.Step) bool{func(s *evidence.Step) bool { return s.Withdraws }, func(s *evidence.Step) bool { return s.Moves }}
	if born.Number == 1 || born.Moves {
		slices.Reverse(causes)
	}
	for _, caused := range causes {
		for _, step := range slices.Backward(q.Steps[born.Number:end.Number]) {
			if caused(step) {
				return step.Number
			}
		}
	}
	return born.Number
}
