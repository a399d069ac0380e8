package rules_test

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

func TestAccessToken(t *testing.T) {
	const account = "ServiceAccount shop/op"
	remade := func(token bool, rest func(*path)) func(*path) {
		return func(p *path) {
			p.create("v1 Pod shop/op-1", facts(evidence.Facts{HasToken: token, References: []evidence.ID{p.create("v1 " + account).ID}}))
			p.install("op")
			p.remove(account)
			p.create("v1 " + account)
			rest(p)
		}
	}
	check(t, "access/token", []example{
		{name: "an earlier one, until the path goes back", path: func(p *path) {
			p.move()
			p.now.Tokens = []evidence.Token{{Issued: 1, Refusal: "invalid bearer token"}, {Issued: 2}}
			p.step()
			p.move()
		}, want: []finding{{steps: "2", resolved: true, says: "issued earlier"}}},
		{name: "one member's at another", path: func(p *path) {
			p.move()
			p.now.Tokens = []evidence.Token{{Issued: 1}, {Issued: 2, Refusal: "invalid bearer token"}}
		}, want: []finding{{steps: "2", says: "just issued"}}},
		{name: "the account is made again", path: remade(true, func(*path) {}),
			want: []finding{{steps: "2", objects: account, says: "op-1"}}},
		{name: "and so is its pod", path: remade(true, func(p *path) {
			p.create("v1 Pod shop/op-2", facts(p.get("Pod shop/op-1").Facts))
			p.remove("Pod shop/op-1")
		})},
		{name: "its pod has no token", path: remade(false, func(*path) {})},
		{name: "none could be had", path: func(p *path) { p.move(); p.lack(evidence.Tokens) }, gaps: []int{2}},
	})
}

func TestAccessDenied(t *testing.T) {
	const account, binding = "v1 ServiceAccount shop/op", "rbac.authorization.k8s.io/v1 RoleBinding shop/op"
	// denied makes release op, with an account that a pod uses, and then has some step deny a request.
	denied := func(step func(*path), denial evidence.Denial) func(*path) {
		return func(p *path) {
			p.install("op")
			p.apply(binding)
			p.create("v1 Pod shop/op-1", facts(evidence.Facts{References: []evidence.ID{p.apply(account).ID}}))
			step(p)
			for _, in := range p.Steps {
				for i := range in.Wanted {
					in.Wanted[i].Release = "op"
				}
			}
			denial.Request, denial.Binding = "list pods in shop", id(binding)
			p.now.Reviewed, p.now.Denials = 1, []evidence.Denial{denial}
		}
	}
	upgrade, own, user := func(p *path) { p.install("op") }, id(account), evidence.ID{Kind: "User", Name: "dev"}
	check(t, "access/denied", []example{
		{name: "a user, by a release, until it is rolled back", path: func(p *path) {
			denied(upgrade, evidence.Denial{Identity: user, Resource: "pods"})(p)
			p.byHand()
			p.now.Denials = p.Steps[2].Denials
			upgrade(p)
		}, want: []finding{{steps: "3-4", resolved: true, objects: "User dev", says: "list pods in shop"}}},
		{name: "a release's account, by a move", path: denied((*path).move, evidence.Denial{Identity: own}),
			want: []finding{{steps: "3", objects: own.String()}}},
		{name: "its own account then makes the request", path: denied(upgrade, evidence.Denial{Identity: own, Attempted: true}),
			want: []finding{{steps: "3", objects: own.String()}}},
		{name: "its own account has only lost its binding", path: denied(upgrade, evidence.Denial{Identity: own, Unbound: true}),
			want: []finding{{steps: "3", objects: own.String()}}},

		{name: "a release trims its own role", path: denied(upgrade, evidence.Denial{Identity: own})},
		{name: "its account is no longer used", path: denied(func(p *path) { upgrade(p); p.remove("Pod shop/op-1") },
			evidence.Denial{Identity: own, Unbound: true})},
		{name: "the scenario took it away before a move", path: func(p *path) {
			denied((*path).byHand, evidence.Denial{Identity: user, Attempted: true})(p)
			p.move()
			p.now.Denials = p.Steps[2].Denials
		}},
		{name: "an uninstall", path: denied(func(p *path) { p.uninstall("op") }, evidence.Denial{Identity: user})},
		{name: "the resource is gone", path: denied((*path).move, evidence.Denial{Identity: user, Resource: "podsecuritypolicies.policy"})},
		{name: "Kubernetes' own binding", path: func(p *path) {
			p.create(binding)
			p.move()
			p.now.Denials = []evidence.Denial{{Identity: user, Request: "get /", Binding: id(binding)}}
		}},
		{name: "no review could be made", path: func(p *path) { p.move(); p.lack(evidence.Access) }, gaps: []int{2}},
	})
}
