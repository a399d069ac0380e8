package rules_test

import (
	"slices"
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

// release starts a step of the release op.
func (p *path) release() {
	p.step()
	p.now.Release, p.now.Withdraws = "op", true
}

// ship creates an object that the release op wants.
func (p *path) ship(text string) {
	p.apply(text)
	p.now.Wanted[len(p.now.Wanted)-1].Release = "op"
}

func byTool(verb string) evidence.Request {
	return evidence.Request{Verb: verb, Agent: "deploy/v2", User: evidence.ToolUser("op")}
}

func TestWhatAReleasesToolDeletes(t *testing.T) {
	const endpoints, settings = "Endpoints shop/web", "ConfigMap shop/settings"
	writtenBy := func(writer evidence.Request) func(*path) {
		return func(p *path) {
			p.release()
			p.create("v1 " + settings)
			p.audit(settings, writer)
			p.release()
			p.remove(settings, byTool("delete"))
		}
	}
	check(t, "objects/deleted", []example{
		{name: "a controller's object, which comes back", path: func(p *path) {
			p.create("v1 " + endpoints)
			p.release()
			p.remove(endpoints, byTool("delete"))
			p.create("v1 " + endpoints)
		}, want: []finding{{steps: "2", objects: endpoints, says: "release op never made were deleted by deploy/v2"}}},
		{name: "one that came and went in the step", path: func(p *path) {
			p.release()
			p.create("v1 " + endpoints)
			p.remove(endpoints, byTool("delete"))
		}, want: []finding{{steps: "2", objects: endpoints, says: "never made"}}},
		{name: "one that a finalizer holds", path: func(p *path) {
			p.create("v1 " + settings)
			p.release()
			p.update(settings, deleting("example.com/hold"))
			p.audit(settings, byTool("delete"))
		}, want: []finding{{steps: "2", objects: settings, says: "never made"}}},
		{name: "a wanted one is reported once", path: func(p *path) {
			p.apply("v1 " + settings)
			p.release()
			p.remove(settings, byTool("delete"))
		}, want: []finding{{steps: "2", objects: settings, says: "wanted objects were deleted by deploy/v2"}}},
		{name: "another release's", path: writtenBy(evidence.Request{Verb: "create", User: evidence.ToolUser("other")}),
			want: []finding{{steps: "3", objects: settings, says: "never made"}}},
		{name: "what it wrote itself", path: writtenBy(byTool("patch"))},
		{name: "what its controller wrote", path: writtenBy(evidence.Request{Verb: "create", User: evidence.ControllerUser("op")})},
		{name: "what an earlier version wanted", path: func(p *path) {
			p.release()
			p.ship("v1 " + settings)
			p.release()
			p.now.Wanted = nil
			p.remove(settings, byTool("delete"))
		}},
		{name: "the pod of its own workload", path: func(p *path) {
			p.release()
			p.ship("apps/v1 DaemonSet shop/agent")
			p.create("v1 Pod shop/agent-1", ownedBy("DaemonSet shop/agent"))
			p.release()
			p.remove("Pod shop/agent-1", byTool("delete"))
		}},
		{name: "what another client deleted meanwhile", path: func(p *path) {
			p.create("v1 " + endpoints)
			p.release()
			p.remove(endpoints, deletion("controller:endpoint-controller"))
		}},
		{name: "no audit log", path: func(p *path) {
			p.create("v1 " + endpoints)
			p.release()
			p.remove(endpoints)
			p.lack(evidence.Audit)
		}, gaps: []int{2}},
	})
}

func TestWhatGoesWithAReleasesNamespaceOrCRD(t *testing.T) {
	const definition, usersGadget, usersSettings = "CustomResourceDefinition gadgets.toys.test", "Gadget shop/a", "ConfigMap shop/settings"
	// next begins a release that stays installed, though with no objects, or else an uninstall.
	next := func(p *path, stays bool) {
		p.create("apiextensions.k8s.io/v1 " + definition)
		p.apply("toys.test/v1 "+usersGadget, func(_ *path, o *evidence.Object) { o.Encoding = "json" })
		p.apply("v1 " + usersSettings)
		p.audit(definition, byTool("create"))
		p.audit("Namespace shop", byTool("create"))
		p.release()
		p.now.Installs = stays
	}
	dropDefinition := func(p *path, by evidence.Request) {
		p.remove(usersGadget)
		p.remove(definition, by)
		p.unserve("Gadget")
	}
	dropNamespace := func(p *path) {
		p.remove(usersSettings, deletion("controller:namespace-controller"))
		p.remove("Namespace shop", byTool("delete"))
	}
	check(t, "objects/deleted", []example{
		{name: "a user's custom object", path: func(p *path) {
			next(p, true)
			dropDefinition(p, byTool("delete"))
		}, want: []finding{{steps: "2", objects: usersGadget, says: "went with " + definition + ", which release op deleted"}}},
		{name: "a user's object in its namespace", path: func(p *path) {
			next(p, true)
			dropNamespace(p)
		}, want: []finding{{steps: "2", objects: usersSettings, says: "went with Namespace shop"}}},
		{name: "an uninstall", path: func(p *path) {
			next(p, false)
			dropDefinition(p, byTool("delete"))
			dropNamespace(p)
		}},
		{name: "another client deleted the CRD", path: func(p *path) {
			next(p, true)
			dropDefinition(p, deletion("kubectl"))
		}, want: []finding{{steps: "2", objects: usersGadget, says: "which kubectl as admin deleted"}}},
		{name: "no audit log", path: func(p *path) {
			next(p, true)
			p.remove(usersGadget)
			p.remove(definition)
			p.unserve("Gadget")
			p.lack(evidence.Audit)
		}, gaps: []int{2}},
	})
}

func TestProtectedObjects(t *testing.T) {
	const config = "ConfigMap shop/worker"
	check(t, "objects/deleted", []example{
		{name: "denied for a while", path: func(p *path) {
			p.apply("v1 " + config)
			p.step()
			p.wanted(config).DeniedTo = "system:nodes"
			p.step()
		}, want: []finding{{steps: "2", objects: config, says: "no longer be read by system:nodes", resolved: true}}},
		{name: "readable", path: func(p *path) { p.apply("v1 " + config) }},
		{name: "the reader could not ask", path: func(p *path) {
			p.apply("v1 " + config)
			p.lack(evidence.Readers)
		}, gaps: []int{1}},
	})
}

func TestResidueOfReleases(t *testing.T) {
	check(t, "orphans/residue", []example{
		{name: "the step that dropped an object is blamed", path: func(p *path) {
			p.serve("v1", "ConfigMap", true)
			p.twin()
			p.release()
			p.ship("v1 ConfigMap shop/old")
			p.release()
			p.now.Wanted = nil
			p.release()
		}, want: []finding{{steps: "3-4", origin: "release op", objects: "ConfigMap shop/old", says: "step 2 made"}}},
		{name: "a generated name that a later version replaced", path: func(p *path) {
			p.release()
			p.ship("v1 ConfigMap shop/settings-5f7b9d2c4h")
			p.release()
			p.now.Wanted = nil
			p.ship("v1 ConfigMap shop/settings-8m6k2g7t9b")
			p.twin()
			p.Twin.Objects = slices.DeleteFunc(p.Twin.Objects, func(o *evidence.Object) bool { return o.Name == "settings-5f7b9d2c4h" })
		}, want: []finding{{steps: "3", objects: "ConfigMap shop/settings-5f7b9d2c4h", says: "step 2 made"}}},
		{name: "a release is not blamed for what an upgrade left", path: func(p *path) {
			p.twin()
			p.create("v1 ConfigMap shop/built-in")
			p.move()
			p.release()
		}, want: []finding{
			{steps: "2-3", severity: reports.Note, origin: "kubernetes", objects: "ConfigMap shop/built-in", says: "step 1 made"},
		}},
		{name: "Helm's history", path: func(p *path) {
			p.create("v1 Secret shop/sh.helm.release.v1.op.v1")
			p.twin()
			p.release()
			p.create("v1 Secret shop/sh.helm.release.v1.op.v2")
		}},
		{name: "the twin could not install the release", path: func(p *path) {
			p.release()
			p.Twin = &evidence.Twin{Gap: "helm refused"}
		}, gaps: []int{2}},
	})
}
