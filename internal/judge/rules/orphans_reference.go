package rules

import (
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var orphansReference = Rule{
	Name: "orphans/reference", Severity: reports.Warning,
	Summary: "an APIService, webhook, binding, Helm release or pod points at something that is gone",
	Doc: `At the end of the path the rule follows APIServices and webhooks to their Services, bindings to their roles, policies and
ServiceAccounts, unfinished pods to the ServiceAccounts, ConfigMaps, Secrets and claims that they need, and deployed Helm releases to
the API versions in their stored manifests. In a copy of a snapshot, releases are followed after every step.

Kubernetes ships bindings for controllers that are switched off. So a reference that the scenario did not make counts only if its
target once existed, and the twin does not have the same dangling reference.`,
	Remedy: "Restore the target. If it is meant to be gone, take the reference out of the manifest that has it.",
	unit:   "references",
	check: func(q *pass) {
		// A snapshot's releases are those of a cluster that will stay at each version, wherever the path ends.
		if q.Snapshot != nil {
			for _, step := range q.answered() {
				for _, object := range step.Objects {
					checkHelmRelease(q, step, object)
				}
			}
		}
		end := q.end()
		if end == nil {
			return
		}
		origins := originsAt(q, end)
		for _, object := range end.Objects {
			if !object.Deleting.IsZero() {
				continue
			}
			for _, target := range object.References {
				q.examined++
				if q.view(end).Named(target) == nil && (origins.scenarios(object) || lostTarget(q, object, target)) {
					since := q.firstHeld(end, func(v *evidence.View) bool { return v.WithUID(object.UID) != nil && v.Named(target) == nil })
					seen := q.event(end.Number, object.Reported(""), "%s is referred to, but does not exist", target)
					seen.since = since.Number
					if since.Moves {
						seen.ownRemedy = "Leave them. Kubernetes left them behind itself."
					}
				}
			}
			if q.Snapshot == nil {
				checkHelmRelease(q, end, object)
			}
		}
	},
}

// lostTarget reports whether a built-in object's reference once led somewhere, and would in a fresh install.
func lostTarget(q *pass, object *evidence.Object, target evidence.ID) bool {
	if !slices.ContainsFunc(q.Steps, func(step *evidence.Step) bool { return q.view(step).Named(target) != nil }) {
		return false
	}
	if q.Twin == nil || q.Twin.Gap != "" {
		return true
	}
	fresh := q.twinView()
	counterpart := fresh.Named(object.ID)
	return counterpart == nil || !slices.Contains(counterpart.References, target) || fresh.Named(target) != nil
}

func checkHelmRelease(q *pass, end *evidence.Step, release *evidence.Object) {
	for _, named := range release.Manifest {
		q.examined++
		gone := func(v *evidence.View) bool {
			return v.WithUID(release.UID) != nil && !v.Serves(named.APIVersion, named.Kind) && !v.Undiscovered(evidence.IDOf(named).Group)
		}
		if gone(q.view(end)) {
			seen := q.state(end.Number, release.Reported("holds "+named.String()),
				"a Helm release's manifest names %s in %s, which is not served, so Helm cannot upgrade it", named.Kind, named.APIVersion)
			seen.since = q.firstHeld(end, gone).Number
			seen.remedy = "Upgrade the release to a chart that uses a served API version before upgrading the cluster."
		}
	}
}
