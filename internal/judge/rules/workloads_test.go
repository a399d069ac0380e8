package rules_test

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

func TestWorkloadsUnavailable(t *testing.T) {
	const web, pod = "StatefulSet shop/web", "Pod shop/web-0"
	// has says how many pods web has and wants after a new step, and why.
	has := func(p *path, ready, wanted int64, cause evidence.ShortageCause) {
		p.step()
		replicas := &evidence.Replicas{Ready: ready, Wanted: wanted}
		if cause != "" {
			replicas.Shortage = &evidence.Shortage{Cause: cause, Words: "so they say"}
		}
		p.get(web).Replicas = replicas
	}
	then := func(rest func(*path)) func(*path) {
		return func(p *path) {
			p.apply("apps/v1 "+web, facts(evidence.Facts{Replicas: &evidence.Replicas{Ready: 2, Wanted: 2}}))
			p.create("v1 "+pod, ownedBy(web), onNode("n1"))
			rest(p)
		}
	}
	check(t, "workloads/unavailable", []example{
		{name: "its pods are refused for a while", path: then(func(p *path) {
			has(p, 0, 2, evidence.PodsRefused)
			has(p, 1, 2, evidence.PodsRefused)
			has(p, 2, 2, "")
		}), want: []finding{{steps: "2-3", resolved: true, objects: web, says: "are refused |  | 0 of 2 Ready: so they say"}}},
		{name: "its new pods find no node", path: then(func(p *path) { has(p, 1, 2, evidence.PodsUnscheduled) }),
			want: []finding{{steps: "2", objects: web, says: "find no node"}}},
		{name: "its new pods never become Ready", path: then(func(p *path) {
			has(p, 1, 2, evidence.PodsUnready)
			p.lack(evidence.Settled)
		}), want: []finding{{steps: "2", objects: web, says: "did not become Ready"}}, gaps: []int{2}},
		{name: "scaled down, and refused on the way up again", path: then(func(p *path) {
			has(p, 0, 0, "")
			has(p, 0, 2, evidence.PodsRefused)
		}), want: []finding{{steps: "3", objects: web}}},
		{name: "drained, and then refused", path: then(func(p *path) {
			has(p, 1, 2, evidence.PodsRefused)
			p.update("Node n1", facts(evidence.Facts{Cordoned: true}))
			p.remove(pod, eviction())
		}), want: []finding{{steps: "2", objects: web}}},

		{name: "scaled down", path: then(func(p *path) { has(p, 1, 1, "") })},
		{name: "further replicas find no node", path: then(func(p *path) { has(p, 2, 5, evidence.PodsUnscheduled) })},
		{name: "it never had a pod", path: func(p *path) {
			p.apply("apps/v1 " + web)
			has(p, 0, 2, evidence.PodsRefused)
		}},
		{name: "deleted, and later applied anew", path: then(func(p *path) {
			p.step()
			p.remove(web)
			p.step()
			p.apply("apps/v1 " + web)
			has(p, 0, 2, evidence.PodsRefused)
		})},
		{name: "being deleted", path: then(func(p *path) {
			has(p, 0, 2, "")
			p.update(web, deleting("foregroundDeletion"))
		})},
		{name: "stranded by a drain", path: then(func(p *path) {
			has(p, 1, 2, evidence.PodsUnscheduled)
			p.update("Node n1", facts(evidence.Facts{Cordoned: true}))
			p.remove(pod, eviction())
		})},
		{name: "preempted by the scenario's own pod", path: then(func(p *path) {
			has(p, 1, 2, evidence.PodsUnscheduled)
			p.audit("Namespace shop", request("patch", evidence.HarnessAgent))
			p.remove(pod, evidence.Request{Verb: "delete", User: "system:kube-scheduler"})
			p.step()
		})},
		{name: "it had not come to rest", path: then(func(p *path) { has(p, 1, 2, "") }), gaps: []int{2}},
	})
}
