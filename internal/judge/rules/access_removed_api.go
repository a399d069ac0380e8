package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var accessRemovedAPI = Rule{
	Name: "access/removed-api", Severity: reports.Error,
	Headline: "clients lose an API",
	Summary:  "a real cluster's clients call an API that a step no longer serves",
	Doc: `In a copy, the rule takes the calls that the original's metrics and audit log show, and asks each step's real apiserver whether it
still serves them. Only an audit log names the clients, and tells them from the control plane.

The control plane itself uses every resource in its preferred version. So calls in that version are listed as not judged, unless an
audit log names a client.`,
	Remedy:  "Upgrade the clients, or their manifests, to an API version that is still served.",
	edition: evidence.WithControllers,
	unit:    "steps",
	check: func(q *pass) {
		for _, step := range q.observed() {
			if q.examined++; q.Original == nil || !q.has(step, evidence.API) || len(step.Servers) == 0 {
				continue
			}
			for _, call := range q.Original.Calls {
				if before := serving(q.Steps[0], call); before != nil && serving(step, call) == nil &&
					!q.view(step).Undiscovered(before.Group) {
					reportCall(q, step, call, before.Kind)
				}
			}
		}
	},
}

// serving returns the resource with which every member serves a call, or nil.
func serving(step *evidence.Step, call evidence.Call) (found *evidence.Resource) {
	api, _ := schema.ParseGroupVersion(call.APIVersion) // A malformed one is served by nobody.
	for _, server := range step.Servers {
		i := slices.IndexFunc(server.Resources, func(r evidence.Resource) bool {
			return r.Group == api.Group && r.Plural == call.Resource && slices.Contains(r.Versions, api.Version)
		})
		if i < 0 {
			return nil
		}
		found = &server.Resources[i]
	}
	return found
}

func reportCall(q *pass, step *evidence.Step, call evidence.Call, kind string) {
	named := slices.ContainsFunc(q.Original.Calls, func(other evidence.Call) bool {
		return other.Client != "" && other.APIVersion == call.APIVersion && other.Resource == call.Resource
	})
	switch {
	case call.Client == "" && named:
	case call.MayBeOwn:
		q.notJudged("whether any client but the control plane calls "+call.Resource+" in "+call.APIVersion, "only an audit log shows that")
	default:
		client := noObject
		if call.Client != "" {
			client = reports.Object{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "User"}
			client.Name, client.Detail, _ = strings.Cut(string(call.Client), ", ")
		}
		seen := q.state(step.Number, client, "clients call %s in %s, which is no longer served", call.Resource, call.APIVersion)
		seen.source = scenario
		if now := step.Servers[0].Resource(evidence.IDOf(reports.Object{APIVersion: call.APIVersion}).Group, kind); now != nil {
			seen.remedy = fmt.Sprintf("Move the clients of %s from %s to %s.", call.Resource, call.APIVersion, now.Versions[0])
		}
		if call.Client == "" {
			seen.remedy = cmp.Or(seen.remedy, q.rule.Remedy) + " With --audit-log they are named."
		}
	}
}
