package rules_test

import (
	"slices"
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

func TestNodesDrainBlocked(t *testing.T) {
	budget := evidence.Obstacle{Cause: "the disruption budget shop/web", Detail: "1 must stay Ready", Need: "2 replicas"}
	blocked := func(p *path) {
		p.step()
		p.now.Refusal = &evidence.Refusal{Message: "the drain failed", Words: "cannot evict",
			Drain: &evidence.Drain{Node: "n1", Pods: []evidence.HeldPod{
				{Namespace: "shop", Name: "a", Obstacle: budget},
				{Namespace: "shop", Name: "b", Obstacle: budget},
				{Namespace: "shop", Name: "c", Obstacle: evidence.Obstacle{Cause: "a refusal to evict"}},
			}}}
	}
	refused := func(p *path) {
		p.step()
		p.now.Refusal = &evidence.Refusal{Message: "kubeadm failed"}
	}
	want := []finding{
		{steps: "2", objects: "Pod shop/a, Pod shop/b",
			says: "n1 cannot finish, because of the disruption budget shop/web | cannot evict | 1 must stay Ready"},
		{steps: "2", objects: "Pod shop/c", says: "a refusal to evict"},
	}
	check(t, "nodes/drain-blocked", []example{
		{name: "one finding for each cause", path: blocked, want: want},
		{name: "the refusal is all the evidence it needs", want: want, path: func(p *path) {
			blocked(p)
			p.lack(evidence.Census, evidence.Audit)
		}},
		{name: "another refusal", path: refused},
		{name: "a drain that finished", path: func(p *path) {
			p.create("v1 Pod shop/a", onNode("n1"))
			p.step()
			p.remove("Pod shop/a", eviction())
		}},
	})
	check(t, "health/step", []example{
		{name: "a blocked drain is not reported twice", path: blocked},
		{name: "any other refusal is", path: refused, want: []finding{{steps: "2", says: "kubeadm"}}},
	})
}

func cordoned(is bool) edit { return func(_ *path, o *evidence.Object) { o.Cordoned = is } }

func unplaced(why evidence.Unplaced) edit {
	return func(_ *path, o *evidence.Object) { o.Unplaced = &why }
}

func TestNodesStranded(t *testing.T) {
	inZone := unplaced(evidence.Unplaced{Words: "0/2 nodes", Obstacles: []evidence.Obstacle{
		{Cause: "a volume in zone c", Detail: "pv-1", Nodes: []string{"n2"}, Need: "a node in zone c"},
		{Cause: "a cordon", Nodes: []string{"n1"}},
	}})
	ofDB := ownedBy("StatefulSet shop/db")
	// evict starts a step in which the pod of a new StatefulSet leaves n1, and its replacement gets no node.
	evict := func(p *path, leave func(), why ...edit) {
		p.create("apps/v1 StatefulSet shop/db")
		p.create("v1 Pod shop/db-0", ofDB, onNode("n1"))
		p.step()
		leave()
		p.remove("Pod shop/db-0", eviction())
		p.create("v1 Pod shop/db-0", append(why, ofDB)...)
	}
	drained := func(p *path, why ...edit) { evict(p, func() { p.update("Node n1", cordoned(true)) }, why...) }
	const pod = "Pod shop/db-0"
	check(t, "nodes/stranded", []example{
		{name: "after a drain", path: func(p *path) { drained(p, inZone) }, want: []finding{{
			steps: "2", objects: pod,
			says: "because of a volume in zone c | 0/2 nodes | displaced from n1; a volume in zone c (pv-1) rules out n2; a " +
				"cordon rules out n1",
		}}},
		{name: "after a removal", path: func(p *path) {
			evict(p, func() { p.remove("Node n1") }, inZone)
		}, want: []finding{{steps: "2", objects: pod}}},
		{name: "after a cordon that was lifted again", want: []finding{{steps: "2", objects: pod}}, path: func(p *path) {
			drained(p, inZone)
			p.update("Node n1", cordoned(false))
		}},
		{name: "unexplained at the deadline", want: []finding{
			{steps: "2", objects: pod, says: "settle deadline | no free ports"},
		}, path: func(p *path) {
			drained(p, unplaced(evidence.Unplaced{Words: "no free ports", Overdue: true}))
		}},
		{name: "one finding, with the latest cause, until it has a node", path: func(p *path) {
			drained(p, unplaced(evidence.Unplaced{Obstacles: []evidence.Obstacle{{Cause: "the lack of a node", Need: "a node"}}}))
			p.step()
			p.update(pod, inZone)
			p.step()
			p.update(pod, onNode("n3"))
		}, want: []finding{{steps: "2-3", objects: pod, says: "zone c", resolved: true}}},
		{name: "only the replacement among a Deployment's pending pods", path: func(p *path) {
			p.create("apps/v1 Deployment shop/web")
			p.create("apps/v1 ReplicaSet shop/old", ownedBy("Deployment shop/web"))
			p.create("v1 Pod shop/ran", ownedBy("ReplicaSet shop/old"), onNode("n1"))
			p.create("v1 Pod shop/never-ran", ownedBy("ReplicaSet shop/old"))
			p.step()
			p.update("Node n1", cordoned(true))
			p.remove("Pod shop/ran")
			p.update("Pod shop/never-ran", inZone)
			p.create("apps/v1 ReplicaSet shop/new", ownedBy("Deployment shop/web"))
			p.create("v1 Pod shop/replacement", ownedBy("ReplicaSet shop/new"), inZone)
		}, want: []finding{{steps: "2", objects: "Pod shop/replacement"}}},

		{name: "moved", path: func(p *path) { drained(p, onNode("n2")) }},
		{name: "replaced for another reason than its node", path: func(p *path) { evict(p, func() {}, inZone) }},
		{name: "a replica that was added after the move", path: func(p *path) {
			drained(p, onNode("n2"))
			p.step()
			p.create("v1 Pod shop/db-1", ofDB, inZone)
		}},
		{name: "a replica that was added after a scaling down made up for the loss", path: func(p *path) {
			drained(p, inZone)
			p.step()
			p.remove(pod)
			p.step()
			p.create("v1 Pod shop/db-1", ofDB, inZone)
		}, want: []finding{{steps: "2", objects: pod, resolved: true}}},
		{name: "a replica that was pending before", path: func(p *path) {
			p.create("apps/v1 StatefulSet shop/db")
			p.create("v1 Pod shop/db-0", ofDB, inZone)
			p.step()
			p.remove("Node n1")
		}},
		{name: "a DaemonSet's pod", path: func(p *path) {
			p.create("apps/v1 DaemonSet shop/agent")
			p.create("v1 Pod shop/a", ownedBy("DaemonSet shop/agent"), onNode("n1"))
			p.step()
			p.remove("Node n1")
			p.remove("Pod shop/a")
			p.create("v1 Pod shop/b", ownedBy("DaemonSet shop/agent"), inZone)
		}},

		{name: "not waited for", path: func(p *path) { drained(p, unplaced(evidence.Unplaced{Words: "0/2 nodes"})) }, gaps: []int{2}},
		{name: "not looked at", path: func(p *path) { drained(p) }, gaps: []int{2}},
		{name: "no census", gaps: []int{2}, path: func(p *path) {
			drained(p, inZone)
			p.lack(evidence.Census)
		}},
	})
}

func TestOrphansNode(t *testing.T) {
	abandoned := func(_ *path, o *evidence.Object) { o.Abandoned = true }
	leaving := func(text string, edits ...edit) func(*path) {
		return func(p *path) {
			p.create(text, append(edits, onNode("n1"))...)
			p.step()
			p.remove("Node n1")
			p.step()
		}
	}
	check(t, "orphans/node", []example{
		{name: "a volume", path: leaving("v1 PersistentVolume local"), want: []finding{
			{steps: "2-3", objects: "PersistentVolume local", says: "of node n1"},
		}},
		{name: "a pod that was never collected", path: leaving("v1 Pod shop/a", abandoned),
			want: []finding{{steps: "2-3", objects: "Pod shop/a"}}},
		{name: "what the node owned", path: leaving("storage.k8s.io/v1 CSINode n1", ownedBy("Node n1"))},
		{name: "what is being deleted", path: leaving("v1 Pod shop/a", abandoned, deleting("shop.test/keep"))},
		{name: "a node that never existed", path: func(p *path) { p.create("v1 PersistentVolume local", onNode("elsewhere")) }},
		{name: "a node that came back", path: func(p *path) {
			leaving("v1 PersistentVolume local")(p)
			p.create("v1 Node n1")
		}},
		{name: "a pod that may yet be collected", path: leaving("v1 Pod shop/a"), gaps: []int{3}},
		{name: "not settled", gaps: []int{3}, path: func(p *path) {
			leaving("v1 PersistentVolume local")(p)
			p.lack(evidence.Settled)
		}},
	})
}

func TestDaemonSetsKeepTheirNodes(t *testing.T) {
	const agent = "DaemonSet shop/agent"
	// runs leaves a DaemonSet content with a pod on each of some nodes.
	runs := func(p *path, set string, nodes ...string) {
		p.now.Objects = slices.DeleteFunc(p.now.Objects, func(o *evidence.Object) bool {
			return len(o.Owners) > 0 && o.Owners[0].UID == p.get(set).UID
		})
		for _, node := range nodes {
			p.create("v1 Pod "+p.get(set).Namespace+"/"+p.get(set).Name+"-"+node, ownedBy(set), onNode(node))
		}
		p.get(set).Replicas = &evidence.Replicas{Wanted: int64(len(nodes)), Ready: int64(len(nodes))}
	}
	then := func(rest func(*path)) func(*path) {
		return func(p *path) {
			p.create("v1 Node n2")
			p.install("op")
			p.create("apps/v1 " + agent)
			runs(p, agent, "n1", "n2")
			rest(p)
		}
	}
	replaced := func(p *path, nodes ...string) { p.addNode("new"); p.removeNode("n1"); runs(p, agent, nodes...) }
	narrowed := func(p *path) { p.install("op"); runs(p, agent, "n2") }
	beside := func(set string) func(*path) {
		return then(func(p *path) { narrowed(p); p.create("apps/v1 " + set); runs(p, set, "n1") })
	}
	lostOne := []finding{{steps: "3", severity: reports.Warning, objects: agent, says: "1 of its 2 nodes; n1"}}
	check(t, "nodes/daemonset-lost", []example{
		{name: "it runs nowhere", path: then(func(p *path) { runs(p, agent, "n1"); replaced(p) }),
			want: []finding{{steps: "4", objects: agent, says: "it ran on n1, and does not select new"}}},
		{name: "it runs elsewhere", path: then(func(p *path) { replaced(p, "n2") }),
			want: []finding{{steps: "4", severity: reports.Warning, objects: agent, says: "new nodes"}}},
		{name: "the second of two groups", path: then(func(p *path) {
			runs(p, agent, "n2")
			p.addNode("newer")
			replaced(p, "n2")
			p.removeNode("n2")
			runs(p, agent)
		}), want: []finding{{steps: "6", objects: agent, says: "new, newer"}}},
		{name: "an upgrade narrows it", path: then(narrowed), want: lostOne},
		{name: "an upgrade drops a toleration", path: then(func(p *path) {
			p.install("op")
			p.get(agent).Replicas = &evidence.Replicas{Wanted: 1, Ready: 1}
			p.move()
		}), want: []finding{{steps: "3", severity: reports.Warning, objects: agent, says: "1 of its 2 nodes; its old pods run on"}}},
		{name: "another namespace's arrives there", path: beside("DaemonSet other/agent"), want: lostOne},

		{name: "it follows", path: then(func(p *path) { replaced(p, "new", "n2") })},
		{name: "it never ran on the old node", path: then(func(p *path) { runs(p, agent, "n2"); replaced(p, "n2") })},
		{name: "it wants a pod there", path: then(func(p *path) { replaced(p, "n2"); p.get(agent).Replicas.Wanted++ })},
		{name: "the cluster shrinks after a replacement", path: then(func(p *path) {
			runs(p, agent, "n2")
			replaced(p, "n2")
			p.removeNode("n2")
			runs(p, agent)
		})},
		{name: "split in two", path: beside("DaemonSet shop/agent-arm")},
		{name: "by the scenario's hand", path: then(func(p *path) { p.byHand(); runs(p, agent) })},
		{name: "its custom resource asks for it", path: then(func(p *path) {
			owner := p.create("example.com/v1 Shop shop/main", facts(evidence.Facts{Spec: "all"}))
			p.update(agent, ownedBy(owner.String()))
			narrowed(p)
			p.get(owner.String()).Spec = "some"
		})},
		{name: "not at rest", path: then(func(p *path) { narrowed(p); p.lack(evidence.Settled) }), gaps: []int{3}},
	})
}
