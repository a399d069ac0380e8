package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/internal/testing/golden"
	"github.com/switchback-k8s/switchback/reports"
)

func TestOnlyWhatKubernetesLeftForItselfIsANote(t *testing.T) {
	// left makes an object in an upgrade, by some request, and goes back.
	left := func(text string, requests ...evidence.Request) func(*path) {
		return func(p *path) {
			p.twin()
			p.move()
			p.audit(p.create(text).String(), requests...)
			p.move()
		}
	}
	note := func(object string) []finding {
		return []finding{{steps: "3", objects: object, severity: reports.Note, origin: "kubernetes"}}
	}
	warning := func(object, origin string) []finding { return []finding{{steps: "3", objects: object, origin: origin}} }
	controller := request("create", "controller:statefulset-controller")
	addOn := evidence.Request{Verb: "create", Agent: "mesh/v1", User: "system:serviceaccount:kube-system:mesh"}
	check(t, "orphans/residue", []example{
		{name: "an apiserver's role", path: left(role, byAPIServer("create")), want: note("ClusterRole reader")},
		{name: "a controller's account", path: left("v1 ServiceAccount kube-system/a", controller),
			want: note("ServiceAccount kube-system/a")},
		{name: "an add-on's object in kube-system", path: left("v1 Secret kube-system/a", addOn),
			want: warning("Secret kube-system/a", "scenario")},
		{name: "a namespace that only sounds like the system's", path: left("v1 Secret kube-mesh/a", controller),
			want: warning("Secret kube-mesh/a", "scenario")},
		{name: "a volume that a controller made for someone", path: left("v1 PersistentVolume a", controller),
			want: []finding{{steps: "3", objects: "PersistentVolume a", origin: "scenario", says: "hold data"}}},
		{name: "a claim that a controller made in kube-system", path: left("v1 PersistentVolumeClaim kube-system/a", controller),
			want: warning("PersistentVolumeClaim kube-system/a", "scenario")},
		{name: "a twin that was read at once lacks what the last version's controller made", path: func(p *path) {
			p.twin()
			p.Twin.ReadAtOnce = true
			for _, name := range []string{"old", "new"} {
				p.release()
				p.audit(p.create("v1 Secret shop/"+name).String(), evidence.Request{Verb: "create", User: evidence.ControllerUser("op")})
			}
		}, want: warning("Secret shop/old", "release op"), gaps: []int{3}},
		{name: "nobody knows who made it", path: left(role), want: warning("ClusterRole reader", "scenario")},
		{name: "a release's controller made it during an upgrade", path: func(p *path) {
			p.now.Release = "op"
			left(settings, evidence.Request{Verb: "create", User: evidence.ControllerUser("op")})(p)
		}, want: warning(settingsName, "release op")},
		{name: "a release adds to a built-in role", path: func(p *path) {
			p.create(role)
			p.twin()
			p.release()
			p.update("ClusterRole reader", facts(evidence.Facts{Grants: []string{"get secrets"}}))
			p.audit("ClusterRole reader", byTool("patch"))
			p.release()
		}, want: warning("ClusterRole reader", "release op")},
		{name: "nothing is left", path: func(p *path) { p.twin() }},
	})
	const address = "networking.k8s.io/v1 IPAddress 10.0.0.1"
	check(t, "storage/unserved", []example{
		{name: "an apiserver's address and the scenario's", path: func(p *path) {
			p.apply("networking.k8s.io/v1 IPAddress 10.0.0.2")
			left(address, byAPIServer("create"))(p)
			p.unserve("IPAddress")
		}, want: append(note("IPAddress 10.0.0.1"), warning("IPAddress 10.0.0.2", "scenario")...)},
		{name: "they are still served", path: left(address, byAPIServer("create"))},
	})
}

func TestTheTwinIsGivenTimeOnlyForWhatAControllerMade(t *testing.T) {
	for name, test := range map[string]struct {
		by   evidence.Request
		want time.Duration
	}{
		"a release's controller, two steps after it began": {evidence.Request{
			Verb: "create", User: evidence.ControllerUser("op"),
		}, 3 * stepLength * 3 / 2},
		"the scenario": {request("create", evidence.HarnessAgent), 0},
		"an apiserver": {byAPIServer("create"), 0},
	} {
		p := newPath(1)
		p.twin()
		p.release()
		p.step()
		p.step()
		p.audit(p.create(role).String(), test.by)
		if got := rules.TwinWait(p.Run, p.now, p.Twin); got != test.want {
			t.Errorf("%s: the twin is given %s, want %s", name, got, test.want)
		}
		if p.twin(); rules.TwinWait(p.Run, p.now, p.Twin) != 0 {
			t.Errorf("%s: a twin that lacks nothing is waited for", name)
		}
	}
}

func TestFreshRolesKeepAllButTheResidue(t *testing.T) {
	const binding = "RoleBinding shop/readers"
	grant := func(p *path, name string, grants ...string) {
		p.update(name, func(_ *path, o *evidence.Object) { o.Grants = append(slices.Clone(o.Grants), grants...) })
	}
	p := newPath(1)
	p.create(role, facts(evidence.Facts{Grants: []string{"get /healthz", "get deployments/scale.apps named web", "list *."}}))
	p.create("rbac.authorization.k8s.io/v1 "+binding, facts(evidence.Facts{
		Grants: []string{"bind ServiceAccount shop/a"}, References: []evidence.ID{id(role)},
	}))
	p.twin()
	p.exec()
	grant(p, binding, "bind Group by hand")
	p.move()
	for i := range 20 {
		grant(p, "ClusterRole reader", fmt.Sprint("get extras", i))
	}
	grant(p, binding, "bind User old")
	outcome := rules.All()[slices.Index(rules.Names(), "orphans/residue")].Judge(p.Run)
	golden.Check(t, "testdata/fresh-roles.yaml", outcome.FreshRoles)
	if detail := outcome.Findings[0].Objects[0].Detail; strings.Count(detail, "get extras") != 20 {
		t.Errorf("the list is cut: %s", detail)
	}
}
