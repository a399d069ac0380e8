package collect

import (
	"slices"
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/access"
)

func TestRequests(t *testing.T) {
	const done = `"responseStatus": {"code": 200}`
	for _, test := range []struct {
		name, event string
		want        []evidence.Request
	}{
		{"a deletion", done + `, "verb": "delete", "user": {"username": "admin"}, "userAgent": "kubectl/v1.34.3 (linux/amd64)", ` +
			`"objectRef": {"apiGroup": "apps", "resource": "deployments", "namespace": "shop", "name": "web"}`,
			[]evidence.Request{
				{Verb: "delete", Resource: "deployments.apps", Namespace: "shop", Name: "web", User: "admin", Agent: "kubectl/v1.34.3"},
			}},
		{"an eviction", `"responseStatus": {"code": 201}, "verb": "create", "objectRef": {"resource": "pods", "subresource": "eviction"}`,
			[]evidence.Request{{Verb: "create", Resource: "pods", Subresource: "eviction"}}},
		{"as someone else", done + `, "user": {"username": "admin"}, "impersonatedUser": {"username": "guest"}`,
			[]evidence.Request{{User: "guest"}}},
		{"a namespace", done + `, "objectRef": {"resource": "namespaces", "namespace": "shop", "name": "shop"}`,
			[]evidence.Request{{Resource: "namespaces", Name: "shop"}}},
		{"refused", `"responseStatus": {"code": 429}`, nil},
		{"a dry run", done + `, "requestURI": "/api/v1/namespaces/shop?dryRun=All"`, nil},
		{"a status", done + `, "objectRef": {"subresource": "status"}`, nil},
		{"a canary", done + `, "objectRef": {"namespace": "switchback-probes-abc"}`, nil},
	} {
		if got, _, err := Requests([]byte("{" + test.event + "}\n")); err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%s: got %+v and %v, want %+v", test.name, got, err, test.want)
		}
	}
}

func TestADamagedAuditLineIsAnErrorAndLosesNoOther(t *testing.T) {
	got, _, err := Requests([]byte("{\"verb\": \"create\"}\n{\"verb\": \"pa\n{\"verb\": \"delete\"}\n"))
	if want := []evidence.Request{{Verb: "create"}, {Verb: "delete"}}; err == nil || !slices.Equal(got, want) {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestAttemptsAreThoseOfClientsThatAnAuthorizerCanRefuse(t *testing.T) {
	const account = `"user": {"username": "system:serviceaccount:shop:op"}`
	event := func(who, agent, decision string) string {
		return `{"verb": "list", "objectRef": {"resource": "pods"}, "responseStatus": {"code": 200}, ` + who + `, "userAgent": "` + agent +
			`/v1", "annotations": {"authorization.k8s.io/decision": "` + decision + "\"}}\n"
	}
	requests, got, err := Requests([]byte(event(account, "op", "allow") + event(account, "op", "allow") + event(account, "op", "forbid") +
		event(`"user": {"groups": ["system:masters"]}, "impersonatedUser": {"username": "dev", "groups": ["team"]}`, "kubectl", "allow") +
		event(`"user": {"username": "admin", "groups": ["system:masters"]}`, "kubectl", "allow") +
		event(account, "kube-controller-manager", "forbid") + event(account, evidence.HarnessAgent, "forbid")))
	op := access.Request{Identity: evidence.ID{Kind: "ServiceAccount", Namespace: "shop", Name: "op"}, Verb: "list", Resource: "pods"}
	dev := access.Request{Identity: evidence.ID{Kind: "User", Name: "dev"}, Groups: "team", Verb: "list", Resource: "pods"}
	want := []access.Attempt{{Request: op, Allowed: true}, {Request: op}, {Request: dev, Allowed: true}}
	if err != nil || len(requests) > 0 || !slices.Equal(got, want) {
		t.Errorf("got %+v, the writes %+v and %v", got, requests, err)
	}
}
