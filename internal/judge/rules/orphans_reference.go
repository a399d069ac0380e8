package rules

import (
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var orphansReference = Rule{
	Name: "orphans/reference", Severity: reports.Warning,
	Headline: "references lead nowhere",
	Summary:  "an APIService, webhook, binding, Helm release or pod points at something that is gone",
	Doc: `At the end of the path the rule follows APIServices and webhooks to their Services, bindings to their roles, policies and
ServiceAccounts, unfinished pods and CronJobs to
the ServiceAccounts, ConfigMaps, Secrets and claims that they need, and deployed Helm releases to
the API versions in their stored manifests. In a copy of a snapshot, releases are followed after every step. A release's own objects
are also followed just before it is uninstalled.

Kubernetes ships bindings for controllers that are switched off. So a reference that the scenario did not make counts only if its
target once existed, and the twin does not have the same dangling reference.

Where pods are simulated, a Secret or ConfigMap that has never existed is listed as not judged if a program may have been meant to make
it: a Job or a custom object in its namespace, or a ServiceAccount there that may create one.`,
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
		for _, step := range q.observed() {
			// What is wrong with a release shows only while it is installed.
			if next := step.Number; next < len(q.Steps) && uninstalls(q.Steps[next]) &&
				step.Gaps[evidence.Census]+step.Gaps[evidence.API] == "" {
				checkReferences(q, step, func(object *evidence.Object) bool {
					return q.sourceOf(object, step).release == q.Steps[next].Release
				})
			}
		}
		if end := q.end(); end != nil {
			checkReferences(q, end, func(*evidence.Object) bool { return true })
		}
	},
}

func checkReferences(q *pass, at *evidence.Step, concerned func(*evidence.Object) bool) {
	origins := originsAt(q, at)
	for _, object := range at.Objects {
		if !object.Deleting.IsZero() || len(object.References)+len(object.Manifest) == 0 || !concerned(object) {
			continue
		}
		for _, target := range object.References {
			switch q.examined++; {
			case q.view(at).Named(target) != nil:
			case leftToAProgram(q, target):
				q.notJudged(target.String(),
					"no manifest has it, and the Job or controller that may make it is only simulated; --backend kind runs those")
			case origins.scenarios(object) || lostTarget(q, object, target):
				since := q.firstHeld(at, func(v *evidence.View) bool { return v.WithUID(object.UID) != nil && v.Named(target) == nil })
				seen := q.event(at.Number, object.Reported(""), "%s is referred to, but does not exist", target)
				if seen.since = since.Number; since.Moves {
					seen.ownRemedy = "Leave them. Kubernetes left them behind itself."
				}
			}
		}
		if q.Snapshot == nil {
			checkHelmRelease(q, at, object)
		}
	}
}

// leftToAProgram reports whether something that is missing may be the work of a pod that did not really run.
func leftToAProgram(q *pass, target evidence.ID) bool {
	if !slices.Contains(q.Simulated, "pods") || q.Snapshot != nil || !target.Is("", "Secret") && !target.Is("", "ConfigMap") ||
		slices.ContainsFunc(q.Steps, func(step *evidence.Step) bool { return q.view(step).Named(target) != nil }) {
		return false
	}
	plural := strings.ToLower(target.Kind) + "s"
	return slices.ContainsFunc(q.Steps, func(step *evidence.Step) bool {
		view := q.view(step)
		creates := func(binding *evidence.Object) bool {
			role := view.Named(binding.References[0])
			return role != nil && slices.ContainsFunc(role.Grants, func(grant string) bool {
				verb, resource, _ := strings.Cut(grant, " ")
				return (verb == "create" || verb == "*") && (resource == plural || resource == "*." || resource == "*.*")
			}) && slices.ContainsFunc(binding.References[1:], func(account evidence.ID) bool {
				return account.Namespace == target.Namespace
			})
		}
		return step.Wrote(func(id evidence.ID) bool { return id.Is("batch", "Job") && id.Namespace == target.Namespace }) ||
			slices.ContainsFunc(step.Objects, func(o *evidence.Object) bool {
				return o.Namespace == target.Namespace && view.Named(definitionOf(o).ID) != nil ||
					strings.HasSuffix(o.Kind, "RoleBinding") && !o.ByAPIServer && len(o.References) > 0 && creates(o)
			})
	})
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
