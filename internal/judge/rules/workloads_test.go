package rules_test

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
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

func TestWorkloadsNextPod(t *testing.T) {
	const name, web = "Deployment shop/web", "apps/v1 Deployment shop/web"
	after := func(step func(*path), cause evidence.Cause, fields ...string) func(*path) {
		return func(p *path) {
			p.apply(web)
			step(p)
			p.now.NextPods = problem(web, cause, fields...)
		}
	}
	install := func(p *path) { p.install("op") }
	check(t, "workloads/next-pod", []example{
		{name: "refused until the path goes back", path: func(p *path) {
			after((*path).move, evidence.Refused)(p)
			p.byHand()
			p.now.NextPods = problem(web, evidence.Refused)
			p.move()
		}, want: []finding{{steps: "2-3", resolved: true, objects: name, says: "the next pod of Deployment shop/web will be refused"}}},
		{name: "the events of what it owns are quoted", path: func(p *path) {
			after(install, evidence.Refused)(p)
			set := p.create("apps/v1 ReplicaSet shop/web-1", ownedBy(name))
			p.now.Warnings = []evidence.Warning{{About: "another", Words: "Unrelated"}, {About: set.UID, Words: "FailedCreate: no"}}
		}, want: []finding{{steps: "2", objects: name, says: "| event on ReplicaSet shop/web-1: FailedCreate: no |"}}},
		{name: "a webhook that the scenario applies", path: after(func(p *path) {
			p.byHand()
			p.apply("admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration guard")
		}, evidence.Refused), want: []finding{{steps: "2", objects: name}}},
		{name: "each field has its own step", path: func(p *path) {
			after((*path).move, evidence.Dropped, "spec.a")(p)
			p.move()
			p.now.NextPods = problem(web, evidence.Dropped, "spec.a", "spec.b")
		}, want: []finding{{steps: "2-3", objects: name, says: "| spec.a"}, {steps: "3", objects: name, says: "| spec.b"}}},
		{name: "a key has gone", path: after(install, evidence.Unmet, "the key a of Secret shop/db"),
			want: []finding{{steps: "2", objects: name, says: "will not start"}}},
		{name: "no sidecar any more", path: after(install, evidence.NotAdded, "spec.containers[name=proxy]"),
			want: []finding{{steps: "2", severity: reports.Warning, objects: name, says: "admission"}}},
		{name: "another value", path: after((*path).move, evidence.Altered, "spec.priority"),
			want: []finding{{steps: "2", severity: reports.Warning, objects: name, says: "spec.priority"}}},
		{name: "an upgrade brings a workload that is refused", path: func(p *path) {
			p.install("op")
			p.install("op")
			after(func(*path) {}, evidence.Refused)(p)
		}, want: []finding{{steps: "3", objects: name}}},

		{name: "a first install brings one", path: func(p *path) {
			p.install("op")
			after(func(*path) {}, evidence.Refused)(p)
		}, already: []finding{{steps: "2", objects: name}}},
		{name: "the scenario broke it before the move", path: func(p *path) {
			after((*path).byHand, evidence.Refused)(p)
			p.move()
			p.now.NextPods = problem(web, evidence.Refused)
		}, already: []finding{{steps: "2-3", objects: name}}},
		{name: "its injector is uninstalled", path: after(func(p *path) { p.uninstall("op") }, evidence.NotAdded, "spec.a")},
		{name: "a policy is installed to alter it", path: after(install, evidence.Altered, "spec.a")},
		{name: "it is short of pods already", path: func(p *path) {
			p.apply(web, facts(evidence.Facts{Replicas: &evidence.Replicas{Ready: 1, Wanted: 1}}))
			p.move()
			p.get(name).Replicas = &evidence.Replicas{Wanted: 1, Shortage: &evidence.Shortage{Cause: evidence.PodsRefused}}
			p.now.NextPods = problem(web, evidence.Refused)
		}},
		{name: "it could not be tried before the move", path: after(func(p *path) {
			p.lack(evidence.NextPods)
			p.move()
		}, evidence.Refused), gaps: []int{1, 2}},
	})
}
