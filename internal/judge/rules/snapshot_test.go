package rules_test

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

// copied makes a path that starts from a snapshot.
func copied(steps func(*path)) func(*path) {
	return func(p *path) {
		p.Snapshot = &reports.Snapshot{}
		steps(p)
	}
}

func TestASnapshotIsNoResidue(t *testing.T) {
	const role = "rbac.authorization.k8s.io/v1 ClusterRole view"
	inherit := func(p *path) {
		p.create(role)
		p.twin()
		p.create("v1 ConfigMap shop/theirs")
		p.update("ClusterRole view", facts(evidence.Facts{Grants: []string{"get theirs"}}))
		p.move()
	}
	check(t, "orphans/residue", []example{
		{name: "what came with it", path: copied(inherit)},
		{name: "what the path adds", path: copied(func(p *path) {
			inherit(p)
			p.create("v1 ServiceAccount shop/new")
			p.update("ClusterRole view", facts(evidence.Facts{Grants: []string{"get theirs", "get new"}}))
			p.move()
		}), want: []finding{{steps: "3", objects: "ServiceAccount shop/new"}, {steps: "3", objects: "ClusterRole view",
			says: "| get new"}}},
	})
}

func TestNoVersionIsBlamedForWhatASnapshotsOwnCouldNotRead(t *testing.T) {
	start := func(p *path) {
		p.create("v1 ConfigMap shop/a")
		p.create("v1 ConfigMap shop/b")
	}
	check(t, "storage/undecodable", []example{
		{name: "all is readable", path: copied(start)},
		{name: "one never was", path: copied(func(p *path) {
			start(p)
			p.unreadable(1, "ConfigMap shop/a")
			p.move()
			p.now.Servers[0].Version = "1.34.3"
			p.unreadable(1, "ConfigMap shop/a")
			p.unreadable(1, "ConfigMap shop/b")
		}), want: []finding{{steps: "1-2", objects: "ConfigMap shop/a", says: "1.33.4"}, {steps: "2", objects: "ConfigMap shop/b",
			says: "1.34.3"}}},
	})
}

func TestASnapshotsHelmReleasesAreFollowedThroughEveryVersion(t *testing.T) {
	thereAndBack := func(p *path) {
		p.serve("toys.test/v1", "Gadget", true)
		p.create("v1 Secret shop/release", facts(evidence.Facts{Manifest: []reports.Object{reported("toys.test/v1 Gadget shop/a")}}))
		p.move()
		p.serve("toys.test/v2", "Gadget", true)
		p.move()
		p.serve("toys.test/v1", "Gadget", true)
	}
	check(t, "orphans/reference", []example{
		{name: "in a copy", path: copied(thereAndBack), want: []finding{{steps: "2", objects: "Secret shop/release", resolved: true}}},
		{name: "on any other path only the end counts", path: thereAndBack},
	})
}

func TestASnapshotsOwnObjectsMustStay(t *testing.T) {
	lose := func(text string, withdraws bool) func(*path) {
		return copied(func(p *path) {
			object := p.create(text)
			p.move()
			p.now.Withdraws = withdraws
			p.remove(object.String(), deletion("kube-apiserver"))
			p.move()
		})
	}
	check(t, "objects/deleted", []example{
		{name: "somebody's", path: lose("v1 ConfigMap shop/a", false), want: []finding{
			{steps: "2", objects: "ConfigMap shop/a", says: "kube-apiserver"},
		}},
		{name: "in a step that takes things away", path: lose("v1 ConfigMap shop/a", true)},
		{name: "the control plane's", path: lose("flowcontrol.apiserver.k8s.io/v1 FlowSchema probes", false)},
	})
}

func TestOnlyWhatWasWritableIsBlamedOnARewrite(t *testing.T) {
	old, tightened := reported("v1 Service shop/old"), reported("v1 Service shop/tightened")
	check(t, "objects/unwritable", []example{
		{name: "all is accepted", path: func(p *path) { p.now.Rewrite = &evidence.Rewrite{Tried: 2} }},
		{name: "one never was", path: copied(func(p *path) {
			p.now.Rewrite = &evidence.Rewrite{Tried: 2, Refused: []reports.Object{old}}
			p.step()
			p.now.Rewrite = &evidence.Rewrite{Tried: 2, Refused: []reports.Object{old, tightened}}
		}), want: []finding{{steps: "1", objects: "Service shop/old"}, {steps: "2", objects: "Service shop/tightened"}}},
	})
}

func TestACanaryThatACopyBeganWithoutProvesNothing(t *testing.T) {
	canaries := func(problems ...evidence.Quote) func(*path) {
		return copied(func(p *path) {
			p.now.Restarts, p.now.Canaries = true, []evidence.Canary{{Ability: "scheduling", Problem: problems[0]}}
			p.move()
			p.now.Canaries = []evidence.Canary{{Ability: "scheduling", Problem: problems[1]}}
		})
	}
	check(t, "health/canary", []example{
		{name: "alive", path: canaries("", "")},
		{name: "killed by the step", path: canaries("", "dead"), want: []finding{{steps: "2"}}},
		{name: "dead from the start", path: canaries("dead", "dead"), want: []finding{{steps: "1"}}, gaps: []int{2}},
	})
}

func TestARolloutThatASnapshotCaughtIsNotBlamed(t *testing.T) {
	roll := func(already bool) func(*path) {
		return copied(func(p *path) {
			const db = "StatefulSet shop/db"
			if workload := p.create("apps/v1 "+db, template("a")); already {
				p.now.Rolling = []string{workload.UID}
			}
			p.create("v1 Pod shop/db-0", ownedBy(db), onNode("n1"))
			p.move()
			p.remove("Pod shop/db-0", deletion("controller:statefulset-controller"))
			p.create("v1 Pod shop/db-0", ownedBy(db), onNode("n1"))
		})
	}
	check(t, "objects/restarted", []example{
		{name: "at rest", path: roll(false), want: []finding{{steps: "2", objects: "StatefulSet shop/db"}}},
		{name: "rolling", path: roll(true)},
	})
}
