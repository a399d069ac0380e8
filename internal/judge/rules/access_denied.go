package rules

import (
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var accessDenied = Rule{
	Name: "access/denied", Severity: reports.Error, edition: evidence.WithOutlook,
	Headline: "requests are denied",
	Summary:  "a user, group or ServiceAccount is denied a request that it was allowed earlier, or a release lacks one that it makes",
	Doc: `After each step, every member's authorizers are asked about what some binding gave and no longer gives, and about what the audit
log shows a client to have been allowed and then refused. After a restart they are also asked about one permission of each binding, and
about all that clients were seen to do.

What a step takes away by applying or deleting RBAC objects, by a command or by an uninstall is meant. So is a release trimming the
roles of its own ServiceAccounts, unless one of them then really makes the request, or is in use and has merely lost its binding to a
role that still exists, with none in its place. Kubernetes' own components and resources that are no longer served are left out.

The rule also fires when a release's own ServiceAccount makes a request that it was never allowed, and still is not. That takes a
controller with serviceAccount, or pods that really run.`,
	Remedy: "Beforehand, bind this identity to a role that will still have these permissions. Check with kubectl auth can-i --as.",
	unit:   "access reviews",
	check: func(q *pass) {
		type request struct {
			identity evidence.ID
			text     string
		}
		began, wanted := map[request]*evidence.Step{}, wantedIndex{}
		for _, step := range q.answered(evidence.Access, evidence.Audit) {
			if step.Gaps[evidence.Access] != "" {
				continue
			}
			q.examined += step.Reviewed
			holding, denied := map[request]*evidence.Step{}, map[int]map[evidence.ID][]string{}
			reportNeverAllowed(q, step)
			for _, denial := range step.Denials {
				if denial.Never {
					continue
				}
				key := request{denial.Identity, denial.Request}
				if holding[key] = began[key]; began[key] == nil {
					holding[key] = step
				}
				if first := holding[key]; !takenAway(q, first, denial, wanted) && isServed(step, denial.Resource) {
					if denied[first.Number] == nil {
						denied[first.Number] = map[evidence.ID][]string{}
					}
					denied[first.Number][denial.Identity] = append(denied[first.Number][denial.Identity], denial.Request)
				}
			}
			began = holding
			for _, since := range slices.Sorted(maps.Keys(denied)) {
				for _, id := range slices.SortedFunc(maps.Keys(denied[since]), byName) {
					seen := q.state(step.Number, identityOf(id, few(denied[since][id])), "%s is now denied what it was allowed before",
						subject)
					seen.since = since
				}
			}
		}
	},
}

func reportNeverAllowed(q *pass, step *evidence.Step) {
	requests := map[evidence.ID][]string{}
	for _, denial := range step.Denials {
		if from, _ := q.wantedFrom(denial.Identity); denial.Never && from.release != "" && isServed(step, denial.Resource) &&
			!uninstalls(step) {
			requests[denial.Identity] = append(requests[denial.Identity], denial.Request)
		}
	}
	for _, id := range slices.SortedFunc(maps.Keys(requests), byName) {
		seen := q.event(step.Number, identityOf(id, few(requests[id])), "%s makes requests that its roles do not allow", subject)
		seen.remedy = "Add these permissions to the release's roles, or stop its controller from asking."
	}
}

func byName(a, b evidence.ID) int { return strings.Compare(a.String(), b.String()) }

func identityOf(id evidence.ID, detail string) reports.Object {
	object := reports.Object{APIVersion: rbacv1.GroupName + "/v1", Kind: id.Kind, Namespace: id.Namespace, Name: id.Name, Detail: detail}
	if id.Kind == "ServiceAccount" {
		object.APIVersion = "v1"
	}
	return object
}

// takenAway reports whether the step in which a denial began meant it.
func takenAway(q *pass, step *evidence.Step, denial evidence.Denial, wanted wantedIndex) bool {
	if !q.mustPreserve(step) {
		return true
	}
	before := q.Steps[step.Number-2]
	binding, account := q.view(before).Named(denial.Binding), q.view(step).Named(denial.Identity)
	switch {
	case denial.Attempted:
		return false
	case step.Moves:
		return binding != nil && q.sourceOf(binding, before) == kubernetes ||
			binding == nil && account != nil && q.sourceOf(account, step) == kubernetes
	case step.Release == "":
		return wrote(step)
	}
	if account == nil || q.sourceOf(account, step) != fromRelease(step.Release) &&
		(denial.Identity.Name != "default" || wanted.at(before)[denial.Binding].Release != step.Release) {
		return false
	}
	return !denial.Unbound || !slices.ContainsFunc(step.Objects, func(o *evidence.Object) bool {
		return o.Is("", "Pod") && slices.Contains(o.References, denial.Identity)
	})
}

// isServed is true of a path, and of a pattern.
func isServed(step *evidence.Step, resource string) bool {
	return resource == "" || strings.Contains(resource, "*") || slices.ContainsFunc(step.Servers, func(server *evidence.Server) bool {
		return slices.ContainsFunc(server.Resources, func(r evidence.Resource) bool { return r.Name() == resource })
	})
}
