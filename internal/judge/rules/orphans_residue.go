package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var orphansResidue = Rule{
	Name: "orphans/residue", Severity: reports.Warning,
	Headline: "objects or permissions are left behind",
	Summary:  "an object or RBAC rule that a fresh install of the final state lacks",
	Doc: `At the end of the path Switchback builds a twin: a fresh cluster at the final versions and settings, with every apply and patch
that still stands, and each release at its final version alone. Whatever the travelled cluster holds beyond the twin is residue, and
so is each permission or subject that a role or binding has beyond the twin's. No list of known leftovers is kept.

Generated and hashed parts of names are ignored, except in an object that a release has dropped. Events, leases, allocated addresses,
a workload's own pods and revisions, Helm's records, and nodes with what they own are not residue. Neither is what an exec made, since
the twin never repeats one, or what came with a snapshot. Objects that are unserved, unreadable or being deleted are left to their own
rules. What Kubernetes left behind by itself gives only a note. So does what an uninstall keeps on purpose: a chart's crds folder,
what is annotated helm.sh/resource-policy: keep, and the claims and volumes that a StatefulSet was using.

While the twin lacks something that a controller made, its own controllers are given half as long again as that one can have taken. If
the twin refused an object, it is unknown whether what else came with that step is residue.`,
	Remedy: "Nothing removes these by itself. Make the release prune them, or delete exactly these objects with kubectl delete.",
	unit:   "objects compared with the twin",
	check: func(q *pass) {
		end := q.end()
		switch {
		case end == nil:
		case q.Twin == nil:
			q.addGap(end.Number, "the path did not reach its end, so no twin was built")
		case q.Twin.Gap != "":
			q.addGap(end.Number, "the twin could not be built: %s", q.Twin.Gap)
		default:
			compareWithTwin(q, end)
		}
	},
}

func compareWithTwin(q *pass, end *evidence.Step) {
	var overGranting []leftover
	for _, left := range leftovers(q, end, q.Twin) {
		dropped := droppedAt(q, left.object, end)
		seen := violation{
			step: end.Number, since: leftAt(q, left.created, end), object: left.object.Reported(list(left.extra)), source: left.source,
		}
		switch {
		case dropped == 0 && slices.Contains(q.Twin.Skipped, left.created.Number):
			q.addGap(end.Number, "the twin refused something of step %d, so %s cannot be compared", left.created.Number, left.object.ID)
			continue
		case q.Twin.ReadAtOnce && left.byController(q) && left.created.Number >= lastInstall(q, left.source.release, end).Number:
			q.addGap(end.Number, "the fresh install was read at once, and its controller might yet have made %s", left.object.ID)
			continue
		case len(left.extra) > 0:
			overGranting = append(overGranting, left)
			seen.message, seen.remedy = "these roles and bindings grant more than in a fresh install", trimRemedy(q)
			seen.ownRemedy = "No action is needed: Kubernetes adds permissions to its own roles, and never takes any away. " + seen.remedy
		case uninstalls(q.Steps[cmp.Or(dropped, seen.since)-1]) && keptOnPurpose(q, left.object, q.Steps[cmp.Or(dropped, seen.since)-2]):
			seen.since, seen.severity = cmp.Or(dropped, seen.since), reports.Note
			seen.message = "the uninstall keeps these objects on purpose, so that no data is lost"
			seen.remedy = "No action is needed. Deleting these deletes all that they hold."
		case holdsData(left.object):
			seen.since = cmp.Or(dropped, seen.since)
			seen.message = fmt.Sprintf("a fresh install lacks these objects, which hold data, and which step %d made (%s)",
				left.created.Number, left.created.Title)
			seen.remedy = "Deleting these deletes all that they hold. Keep them until you have listed that, and copied what you need."
		default:
			seen.since = cmp.Or(dropped, seen.since)
			seen.message = fmt.Sprintf("a fresh install lacks these objects, which step %d made (%s)", left.created.Number,
				left.created.Title)
		}
		seen.ownRemedy = cmp.Or(seen.ownRemedy,
			"No action is needed: another version of Kubernetes made them for itself, and this one does not use them.")
		q.report(seen)
	}
	if len(overGranting) > 0 {
		q.freshRoles = "# " + trimScope(q) + "\n" + freshRoles(overGranting, q.twinView())
	}
}

// keptOnPurpose reports whether an object was, just before an uninstall, one that Helm is told to keep, or storage that a StatefulSet's
// pod was using.
func keptOnPurpose(q *pass, object *evidence.Object, before *evidence.Step) bool {
	if i := slices.IndexFunc(before.Wanted, func(w evidence.Wanted) bool { return w.UID == object.UID }); i >= 0 {
		return before.Wanted[i].Stated.Kept
	}
	view := q.view(before)
	return slices.ContainsFunc(before.Objects, func(pod *evidence.Object) bool {
		workload := view.Workload(pod)
		return workload != nil && workload.Is("apps", "StatefulSet") && slices.ContainsFunc(pod.References, func(id evidence.ID) bool {
			claim := view.Named(id)
			return claim != nil && claim.Volume != "" &&
				(id == object.ID || object.Is("", "PersistentVolume") && claim.Volume == object.Name)
		})
	})
}

// trimScope says where the fresh roles are right. Another version needs other permissions.
func trimScope(q *pass) string {
	var versions []string
	for _, server := range q.Twin.Servers {
		versions = append(versions, server.Version)
	}
	return "Only for a cluster that runs " + strings.Join(slices.Compact(versions), " and ") + " with this run's settings."
}

func trimRemedy(q *pass) string {
	return "Do not delete these roles and bindings, which are in use. " +
		"To take away the extra permissions, and any that were added by hand, " +
		"run in the run's folder: kubectl auth reconcile --remove-extra-permissions --remove-extra-subjects -f " + reports.FreshRolesFile +
		" (--dry-run=client shows what would go). " + trimScope(q)
}

func holdsData(object *evidence.Object) bool {
	return object.Is("", "Namespace") || object.Is("", "PersistentVolumeClaim") || object.Is("", "PersistentVolume") ||
		object.Is("apiextensions.k8s.io", "CustomResourceDefinition")
}

// leftAt returns the step to blame for a leftover. For what the control plane made, that is the last change of
// versions after its birth; for anything else, the last step that took something away. Failing one, the other will do.
func leftAt(q *pass, created, end *evidence.Step) int {
	causes := []func(*evidence.Step) bool{
		func(s *evidence.Step) bool { return s.Withdraws }, func(s *evidence.Step) bool { return s.Moves },
	}
	if created.Number == 1 || created.Moves {
		slices.Reverse(causes)
	}
	for _, caused := range causes {
		for _, step := range slices.Backward(q.Steps[created.Number:end.Number]) {
			if caused(step) {
				return step.Number
			}
		}
	}
	return created.Number
}
