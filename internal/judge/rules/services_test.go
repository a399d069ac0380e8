package rules_test

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

func TestServicesNoEndpoints(t *testing.T) {
	const service, web = "Service shop/web", "StatefulSet shop/web"
	ready := func(p *path, http, metrics int) {
		p.get(service).Service = &evidence.Service{
			Ready: map[string]int{"80/TCP": http, "9090/TCP": metrics}, Backends: []string{p.get(web).UID}, Why: "so it is",
		}
	}
	then := func(step, rest func(*path)) func(*path) {
		return func(p *path) {
			p.create("v1 " + service)
			p.apply("apps/v1 "+web, facts(evidence.Facts{Replicas: &evidence.Replicas{Ready: 2, Wanted: 2}}))
			ready(p, 2, 2)
			step(p)
			ready(p, 0, 0)
			rest(p)
		}
	}
	install, nothing := func(p *path) { p.install("op") }, func(*path) {}
	check(t, "services/no-endpoints", []example{
		{name: "until a rollback", path: then(install, func(p *path) {
			p.byHand()
			p.install("op")
			ready(p, 2, 2)
		}), want: []finding{{steps: "2-3", resolved: true, objects: service, says: "port 80/TCP, 9090/TCP: so it is"}}},
		{name: "one port", path: then((*path).move, func(p *path) { ready(p, 2, 0) }),
			want: []finding{{steps: "2", objects: service, says: "| port 9090/TCP"}}},
		{name: "scaled to zero by nobody", path: then(install, func(p *path) { p.get(web).Replicas = &evidence.Replicas{} }),
			want: []finding{{steps: "2", objects: service}}},
		{name: "its node is replaced", path: then(func(p *path) { p.addNode("n2"); p.removeNode("n1") }, nothing),
			want: []finding{{steps: "3", objects: service}}},

		{name: "its node is given up", path: then(func(p *path) { p.removeNode("n1") }, nothing)},
		{name: "scaled to zero by its manifest", path: then(install, func(p *path) { p.wanted(web).Stated.Replicas = new(int64(0)) })},
		{name: "a new port has none", path: then(install, func(p *path) { ready(p, 2, 2); p.get(service).Service.Ready["81/TCP"] = 0 })},
		{name: "its workload is short of pods", path: then(install, func(p *path) { p.get(web).Replicas = &evidence.Replicas{Wanted: 2} })},
		{name: "by the scenario's hand, before a move", path: then((*path).byHand, (*path).move)},
		{name: "an uninstall", path: then(func(p *path) { p.uninstall("op") }, nothing)},
		{name: "its release has dropped it", path: then(func(p *path) {
			p.now.Wanted = append(p.now.Wanted, evidence.Wanted{Object: reported("v1 " + service), UID: p.get(service).UID})
			p.install("op")
			p.now.Wanted = p.now.Wanted[:1]
		}, nothing)},
		{name: "not at rest", path: then(install, func(p *path) { p.lack(evidence.Settled) }), gaps: []int{2}},
	})
}

func TestServicesAddress(t *testing.T) {
	const service = "Service shop/web"
	at := func(ip, port string) edit {
		addresses := map[string]string{"cluster IP": ip}
		if port != "" {
			addresses["node port of 80/TCP"] = port
		}
		return facts(evidence.Facts{Service: &evidence.Service{Addresses: addresses}})
	}
	then := func(step, rest func(*path)) func(*path) {
		return func(p *path) {
			p.apply("v1 "+service, at("10.0.0.1", "30001"))
			step(p)
			rest(p)
		}
	}
	moved := func(p *path) { p.update(service, at("10.0.0.1", "30002")) }
	check(t, "services/address", []example{
		{name: "another node port", path: then((*path).move, moved),
			want: []finding{{steps: "2", objects: service, says: "node port of 80/TCP from 30001 to 30002"}}},
		{name: "two have one address", path: then((*path).byHand, func(p *path) { p.create("v1 Service shop/www", at("10.0.0.1", "")) }),
			want: []finding{{steps: "2", objects: "Service shop/www", says: "also that of Service shop/web"}}},
		{name: "a member gives it out again", path: then((*path).move, func(p *path) {
			p.now.Addresses = problem("v1 "+service, evidence.Reissued, "its cluster IP, by apiserver 2")
		}), want: []finding{{steps: "2", objects: service, says: "by apiserver 2"}}},

		{name: "the manifest pins the new one", path: then((*path).move, func(p *path) {
			moved(p)
			p.wanted(service).Stated.Addresses = []string{"30002"}
		})},
		{name: "no node port any more", path: then((*path).move, func(p *path) { p.update(service, at("10.0.0.1", "")) })},
		{name: "by the scenario's hand", path: then((*path).byHand, moved)},
		{name: "a restore", path: then((*path).move, func(p *path) { moved(p); p.now.RestoredTo = 1 })},
		{name: "the members could not be asked", path: then((*path).move, func(p *path) { p.lack(evidence.Addresses) }), gaps: []int{2}},
	})
}
