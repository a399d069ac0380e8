package rules_test

import (
	"slices"
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/reports"
)

func upgrade(p *path) {
	p.install("op")
	p.install("op")
}

func TestReleasesDataLost(t *testing.T) {
	const claim, volume, db, pod = "PersistentVolumeClaim shop/data", "PersistentVolume disk", "StatefulSet shop/db", "Pod shop/db-0"
	mounts := func(p *path, name, claim string, edits ...edit) {
		p.create("v1 "+name, append([]edit{facts(evidence.Facts{References: []evidence.ID{id("v1 " + claim)}})}, edits...)...)
	}
	then := func(step, rest func(*path)) func(*path) {
		return func(p *path) {
			p.create("v1 " + volume)
			p.create("v1 "+claim, facts(evidence.Facts{Volume: "disk"}))
			p.create("apps/v1 "+db, facts(evidence.Facts{Replicas: &evidence.Replicas{Wanted: 1, Ready: 1}}))
			mounts(p, pod, claim, ownedBy(db))
			step(p)
			rest(p)
		}
	}
	both := func(p *path) { p.remove(claim, deletion("helm")); p.remove(volume) }
	elsewhere := func(p *path) {
		p.remove(pod)
		mounts(p, "Pod shop/new-0", p.create("v1 PersistentVolumeClaim shop/new").String())
	}
	check(t, "releases/data-lost", []example{
		{name: "with its volume", path: then(upgrade, both),
			want: []finding{{steps: "3", objects: claim, says: "data with it |  | by helm"}}},
		{name: "held up by a pod", path: then(upgrade, func(p *path) { p.update(claim, deleting("kubernetes.io/pvc-protection")) }),
			want: []finding{{steps: "3", objects: claim, says: "no new pod"}}},
		{name: "the volume alone", path: then((*path).move, func(p *path) { p.remove(volume) }),
			want: []finding{{steps: "2", objects: claim, says: "the volume of"}}},
		{name: "its workload runs on without it", path: then(upgrade, func(p *path) { p.remove(pod) }),
			want: []finding{{steps: "3", severity: reports.Warning, objects: claim}}},
		{name: "left for an empty one", path: then(upgrade, func(p *path) { elsewhere(p); p.remove(db) }),
			want: []finding{{steps: "3", severity: reports.Warning, objects: claim, says: "new: new"}}},

		{name: "scaled down beside a new claim",
			path: then(upgrade, func(p *path) { elsewhere(p); p.get(db).Replicas = &evidence.Replicas{} })},
		{name: "its workload is dropped", path: then(upgrade, func(p *path) { p.remove(pod); p.remove(db) })},
		{name: "an uninstall", path: then(func(p *path) { p.uninstall("op") }, both)},
		{name: "by the scenario's hand", path: then((*path).byHand, both)},
		{name: "ephemeral", path: then(func(p *path) { p.update(claim, ownedBy(pod)); upgrade(p) }, both)},
		{name: "never bound", path: then(func(p *path) { p.get(claim).Volume = ""; upgrade(p) }, both)},
		{name: "not read", path: then(upgrade, func(p *path) { both(p); p.lack(evidence.API) }), gaps: []int{3}},
	})
}

func TestReleasesCredentialChanged(t *testing.T) {
	const secret = "Secret shop/db"
	changes := func(key string, used bool, rest func(*path)) func(*path) {
		return func(p *path) {
			made := p.apply("v1 "+secret, facts(evidence.Facts{Keys: map[string]string{key: "a", "token": "same"}}))
			if used {
				p.create("v1 Pod shop/db-0", facts(evidence.Facts{Node: "n1", References: []evidence.ID{made.ID}}))
			}
			upgrade(p)
			p.get(secret).Keys = map[string]string{key: "b", "token": "same", "new-password": "c"}
			rest(p)
		}
	}
	stated := func(generated ...string) func(*path) {
		return func(p *path) {
			p.wanted(secret).Stated = evidence.Stated{Keys: []string{"password"}, Generated: generated}
		}
	}
	check(t, "releases/credential-changed", []example{
		{name: "the chart makes it up", path: changes("password", true, stated("password")),
			want: []finding{{steps: "3", objects: secret, says: "|  | password"}}},
		{name: "the twin has yet another", path: changes("dsn", true, func(p *path) {
			p.twin()
			p.Twin.View().Named(id("v1 " + secret)).Keys = map[string]string{"dsn": "c"}
		}), want: []finding{{steps: "3", objects: secret, says: "dsn"}}},
		{name: "without a twin, by its name", path: changes("password", true, func(*path) {}),
			want: []finding{{steps: "3", objects: secret}}},

		{name: "the manifest asks for it", path: changes("password", true, stated())},
		{name: "the twin has the same", path: changes("password", true, (*path).twin)},
		{name: "without a twin, a configuration", path: changes("config.yaml", true, func(*path) {})},
		{name: "no pod uses it", path: changes("password", false, stated("password"))},
		{name: "not read", path: changes("password", true, func(p *path) { p.lack(evidence.Census) }), gaps: []int{3}},
	})
}

func TestReleasesCapacityDipped(t *testing.T) {
	const web, service = "StatefulSet shop/web", "Service shop/web"
	pods := []string{"Pod shop/web-0", "Pod shop/web-1", "Pod shop/web-2"}
	serves := func(p *path, name string, count int64) {
		workload := p.apply("apps/v1 "+name, facts(evidence.Facts{Replicas: &evidence.Replicas{Wanted: count, Ready: count, MayLose: 1}}))
		p.get(service).Service = &evidence.Service{Backends: []string{workload.UID}}
	}
	then := func(rest func(*path)) func(*path) {
		return func(p *path) {
			p.install("op")
			p.create("v1 " + service)
			serves(p, web, 3)
			p.wanted(web).Stated.Replicas = new(int64(1))
			for _, pod := range pods {
				p.create("v1 "+pod, facts(evidence.Facts{Ready: true}), ownedBy(web))
			}
			p.install("op")
			rest(p)
		}
	}
	loses := func(p *path, count int64) {
		for _, pod := range pods[:count] {
			p.remove(pod)
		}
		p.get(web).Replicas = &evidence.Replicas{Wanted: 3 - count, Ready: 3 - count, MayLose: 1}
	}
	replaced := func(tool string, waits bool) func(*path) {
		return func(p *path) {
			serves(p, "StatefulSet shop/next", 1)
			p.create("v1 Pod shop/next-0", ownedBy("StatefulSet shop/next"))
			p.now.Changes[len(p.now.Changes)-1].Object.Ready = waits
			p.remove(web, deletion(tool))
		}
	}
	check(t, "releases/capacity-dipped", []example{
		{name: "the field is dropped", path: then(func(p *path) { loses(p, 2) }),
			want: []finding{{steps: "3", objects: web, says: "from 3 Ready to 1"}}},
		{name: "the same count is applied again", path: then(func(p *path) { loses(p, 2); p.wanted(web).Stated.Replicas = new(int64(1)) }),
			want: []finding{{steps: "3", objects: web}}},
		{name: "replaced by Helm", path: then(replaced("Helm/4", true)),
			want: []finding{{steps: "3", objects: web, says: "behind Service"}}},
		{name: "replaced by a tool that does not wait", path: then(replaced("deploy", false)), want: []finding{{steps: "3", objects: web}}},

		{name: "replaced by a tool that waits", path: then(replaced("deploy", true))},
		{name: "as the strategy allows", path: then(func(p *path) { loses(p, 1) })},
		{name: "the manifest has a new count", path: then(func(p *path) { loses(p, 3); p.wanted(web).Stated.Replicas = new(int64(0)) })},
		{name: "its custom resource asks for fewer", path: then(func(p *path) {
			owner := p.create("example.com/v1 Shop shop/main", facts(evidence.Facts{Spec: "three"}))
			p.update(web, ownedBy(owner.String()))
			p.install("op")
			p.get(owner.String()).Spec = "one"
			loses(p, 2)
		})},
		{name: "it stays short", path: then(func(p *path) { loses(p, 2); p.get(web).Replicas.Wanted = 3 })},
		{name: "writes are missing", path: then(func(p *path) { loses(p, 2); p.lack(evidence.Journal) }), gaps: []int{3}},
	})
}

func TestARuleDoesNotJudgeARunFromBeforeIt(t *testing.T) {
	p := newPath(1)
	p.Edition = 0
	p.apply(settings)
	p.move()
	p.now.NextPods = problem(settings, evidence.Refused)
	outcome := rules.All()[slices.Index(rules.Names(), "workloads/next-pod")].Judge(p.Run)
	if !outcome.Newer || len(outcome.Findings)+len(outcome.Gaps) > 0 {
		t.Errorf("the outcome is %+v", outcome)
	}
}
