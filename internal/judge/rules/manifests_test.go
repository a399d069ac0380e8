package rules_test

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

func TestObjectsUncreatable(t *testing.T) {
	after := func(step func(*path), rest func(*path)) func(*path) {
		return func(p *path) {
			p.apply(settings)
			step(p)
			rest(p)
		}
	}
	refused := func(p *path) { p.now.Creations = problem(settings, evidence.Refused) }
	dropped := func(p *path) { p.now.Creations = problem(settings, evidence.Dropped, "spec.a") }
	byTwin := func(cause evidence.Cause) func(*path) {
		return func(p *path) {
			p.twin()
			p.now.Creations.Asked, p.Twin.Refused = 1, problem(settings, cause).Problems
		}
	}
	check(t, "objects/uncreatable", []example{
		{name: "refused, and by the twin as well", path: after((*path).move, func(p *path) { byTwin(evidence.Invalid)(p); refused(p) }),
			want: []finding{{steps: "2", objects: settingsName, says: "could not be created again"}}},
		{name: "a field is dropped", path: after((*path).move, dropped),
			want: []finding{{steps: "2", objects: settingsName, says: "spec.a"}}},
		{name: "only the twin refuses it", path: after(func(p *path) { p.install("op"); p.step() }, byTwin(evidence.Refused)),
			want: []finding{{steps: "2-3", objects: settingsName, says: "a fresh install"}}},
		{name: "the twin finds it invalid, after a command", path: after((*path).exec, byTwin(evidence.Invalid)),
			want: []finding{{steps: "2", objects: settingsName}}},
		{name: "the twin refuses a release", path: after(func(p *path) { p.install("op") }, func(p *path) {
			p.now.Creations.Asked, p.Twin = 1, &evidence.Twin{RefusedRelease: &evidence.RefusedRelease{Name: "op", Words: "no such kind"}}
		}), want: []finding{{steps: "2", says: "no such kind", origin: "release op"}}},
		{name: "the scenario's own doing", path: after((*path).byHand, refused), already: []finding{{steps: "2", objects: settingsName}}},

		{name: "the twin may lack what a command made", path: after((*path).exec, byTwin(evidence.Refused))},
		{name: "a partial manifest", path: func(p *path) {
			after(func(*path) {}, refused)(p)
			p.move()
			refused(p)
		}},
		{name: "it cannot be applied either", path: after((*path).move, func(p *path) {
			refused(p)
			p.wanted(settingsName).DryRun = &evidence.DryRun{Refusal: "no"}
		})},
		{name: "the live object has lost the field too", path: after((*path).move, func(p *path) {
			dropped(p)
			p.wanted(settingsName).Missing = []evidence.Field{{Path: "spec.a"}}
		})},
		{name: "it could not be tried", path: after((*path).move, func(p *path) { p.lack(evidence.DryRuns) }), gaps: []int{2}},
	})
}

func TestObjectsDrifted(t *testing.T) {
	const schema = "spec.versions[name=v1].schema.openAPIV3Schema.properties.spec"
	drifts := func(cause evidence.Cause, fields ...string) func(*path) {
		return func(p *path) {
			p.install("op")
			p.apply(settings)
			p.install("op")
			p.now.Drift = problem(settings, cause, fields...)
		}
	}
	check(t, "objects/drifted", []example{
		{name: "Helm's crds folder", path: drifts(evidence.HelmCRD, schema+".description", schema+".properties.description"),
			want: []finding{{steps: "3", objects: settingsName, says: "crds/ |  | " + schema + ".properties.description"}}},
		{name: "only the descriptions", path: drifts(evidence.HelmCRD, "metadata.annotations.a", schema+".description"),
			want: []finding{{steps: "3", severity: reports.Note, objects: settingsName, says: "only descriptions"}}},
		{name: "added to that folder", path: drifts(evidence.NotInstalled),
			want: []finding{{steps: "3", objects: settingsName, says: "crds/"}}},
		{name: "a tool that only creates", path: drifts(evidence.Outdated, "data.description"),
			want: []finding{{steps: "3", objects: settingsName, says: "left fields as they were"}}},
		{name: "a default", path: drifts(evidence.OldDefault, "spec.size"),
			want: []finding{{steps: "3", objects: settingsName, says: "default"}}},
		{name: "what an operator made", path: func(p *path) {
			p.create(settings)
			p.install("op")
			p.Twin = &evidence.Twin{Drift: problem(settings, evidence.Outdated, "data.new")}
		}, want: []finding{{steps: "2", objects: settingsName, says: "the operator"}}},
		{name: "all has followed", path: func(p *path) { p.install("op"); p.twin() }},
		{name: "it could not be tried", path: func(p *path) { p.lack(evidence.DryRuns) }, gaps: []int{1}},
	})
}

func TestObjectsDisconnected(t *testing.T) {
	const ingress, service = "Ingress shop/web", "Service shop/web"
	ports := func(names ...string) edit {
		return facts(evidence.Facts{Service: &evidence.Service{Ports: names, Ready: map[string]int{}}})
	}
	leadsTo := func(port string) edit {
		return facts(evidence.Facts{Links: []evidence.Link{{ID: id("v1 " + service), Port: port}}})
	}
	then := func(port string, step, rest func(*path)) func(*path) {
		return func(p *path) {
			p.create("v1 "+service, ports("80", "http"))
			p.create("networking.k8s.io/v1 "+ingress, leadsTo(port))
			step(p)
			rest(p)
		}
	}
	install, renamed := func(p *path) { p.install("op") }, func(p *path) { p.update(service, ports("80", "web")) }
	check(t, "objects/disconnected", []example{
		{name: "the port is renamed, and the Ingress follows late", path: then("http", install, func(p *path) {
			renamed(p)
			p.byHand()
			p.byHand()
			p.update(ingress, leadsTo("web"))
		}), want: []finding{{steps: "2-3", resolved: true, objects: ingress, says: "Service shop/web port http"}}},
		{name: "the Service is gone", path: then("80", install, func(p *path) { p.remove(service) }),
			want: []finding{{steps: "2", objects: ingress}}},
		{name: "the Ingress is changed to a port that is not there",
			path: then("80", install, func(p *path) { p.update(ingress, leadsTo("81")) }),
			want: []finding{{steps: "2", objects: ingress}}},
		{name: "an autoscaler", path: func(p *path) {
			target := p.create("apps/v1 Deployment shop/web")
			p.create("autoscaling/v2 HorizontalPodAutoscaler shop/web", facts(evidence.Facts{Links: []evidence.Link{{ID: target.ID}}}))
			p.install("op")
			p.remove(target.String())
		}, want: []finding{{steps: "2", severity: reports.Warning, objects: "HorizontalPodAutoscaler shop/web"}}},
		{name: "it goes by the number", path: then("80", install, renamed)},
		{name: "it never led anywhere", path: then("use-annotation", install, renamed)},
		{name: "an uninstall", path: then("80", func(p *path) { p.uninstall("op") }, func(p *path) { p.remove(service) })},
		{name: "it was not read", path: then("http", install, func(p *path) { renamed(p); p.lack(evidence.API) }), gaps: []int{2}},
	})
}
