package rules_test

import (
	"slices"
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/reports"
)

const role = "rbac.authorization.k8s.io/v1 ClusterRole reader"

func TestOrphansResidue(t *testing.T) {
	// beyondTwin makes objects in step 2 that the twin lacks, and goes back in step 3.
	beyondTwin := func(leave func(*path)) func(*path) {
		return func(p *path) {
			p.twin()
			p.move()
			leave(p)
			p.move()
		}
	}
	grants := func(all ...string) edit { return facts(evidence.Facts{Grants: all}) }
	check(t, "orphans/residue", []example{
		{name: "the newer version's object stays", path: beyondTwin(func(p *path) { p.create(role) }),
			want: []finding{{steps: "3", objects: "ClusterRole reader", says: "which step 2 made"}}},
		{name: "the step to blame is the last that took something away", path: func(p *path) {
			p.twin()
			p.create(settings)
			p.step()
			p.now.Withdraws = true
			p.step()
		}, want: []finding{{steps: "2-3", severity: reports.Note, objects: settingsName}}},
		{name: "the oldest of mixed members makes it", path: func(p *path) {
			p.twin()
			p.create(role)
			p.Twin.Unmixed = p.now.Objects
		}},
		{name: "what the control plane made is blamed on its move, not on a later removal", path: func(p *path) {
			p.twin()
			p.create(role)
			p.move()
			p.step()
			p.now.Withdraws = true
		}, want: []finding{{steps: "2-3", severity: reports.Note, objects: "ClusterRole reader"}}},
		{name: "a permission stays", path: func(p *path) {
			p.create(role, grants("get pods"))
			beyondTwin(func(p *path) { p.update("ClusterRole reader", grants("get pods", "get secrets")) })(p)
		}, want: []finding{{steps: "3", severity: reports.Note, objects: "ClusterRole reader", says: "|  | get secrets"}}},
		{name: "what a leftover owns is not listed again", path: beyondTwin(func(p *path) {
			p.create(gadget)
			p.create(settings, ownedBy("Gadget shop/a"))
		}), want: []finding{{steps: "3", objects: "Gadget shop/a"}}},
		{name: "a leftover of an owner that belongs", path: func(p *path) {
			p.apply(gadget)
			beyondTwin(func(p *path) { p.create(settings, ownedBy("Gadget shop/a")) })(p)
		}, want: []finding{{steps: "3", objects: settingsName}}},
		{name: "a copy in another namespace", path: func(p *path) {
			p.create(settings)
			beyondTwin(func(p *path) { p.create("v1 ConfigMap old/settings") })(p)
		}, want: []finding{{steps: "3", objects: "ConfigMap old/settings"}}},

		{name: "the twin has more", path: func(p *path) {
			p.create(role, grants("get pods", "get secrets"))
			p.create(settings)
			p.twin()
			p.update("ClusterRole reader", grants("get pods"))
			p.remove(settingsName)
		}},
		{name: "a hashed name", path: func(p *path) {
			p.create("v1 ConfigMap shop/settings-7d4b9c8f6h")
			p.twin()
			p.remove("ConfigMap shop/settings-7d4b9c8f6h")
			p.create("v1 ConfigMap shop/settings-5f7cb6tk9g")
		}},
		{name: "events, leases and addresses", path: beyondTwin(func(p *path) {
			p.create("v1 Event shop/a")
			p.create("coordination.k8s.io/v1 Lease shop/a")
			p.create("networking.k8s.io/v1 IPAddress 10.0.0.7")
		})},
		{name: "a workload's pods and revisions", path: func(p *path) {
			p.apply("apps/v1 " + deployment)
			beyondTwin(func(p *path) {
				p.create("apps/v1 ReplicaSet shop/web-7d4b9c8f6", ownedBy(deployment))
				p.create("apps/v1 ControllerRevision shop/web-old", ownedBy(deployment))
				p.create("v1 Pod shop/web-0", ownedBy(deployment))
			})(p)
		}},
		{name: "a node and what it owns", path: beyondTwin(func(p *path) {
			p.create("v1 Node n2")
			p.create("storage.k8s.io/v1 CSINode n2", ownedBy("Node n2"))
		})},
		{name: "what a command made or granted", path: func(p *path) {
			p.create(role)
			p.twin()
			p.exec()
			p.create(gadget)
			p.update("ClusterRole reader", grants("get pods"))
			p.move()
			p.create(settings, ownedBy("Gadget shop/a"))
		}},
		{name: "unserved, or being deleted", path: beyondTwin(func(p *path) {
			p.create(gadget)
			p.unserve("Gadget")
			p.create(settings, deleting("toys.test/hold"))
		})},
		{name: "a wanted object, and what came with it, that the twin refused", path: beyondTwin(func(p *path) {
			p.apply(gadget)
			p.create(settings)
			p.Twin.Skipped = []int{2}
		}), gaps: []int{3}},
		{name: "the twin refused a wanted object, and nothing came with it", path: beyondTwin(func(p *path) {
			p.apply(gadget)
			p.Twin.Skipped = []int{2}
		})},
		{name: "no twin", path: func(*path) {}, gaps: []int{1}},
		{name: "the twin failed", path: func(p *path) { p.Twin = &evidence.Twin{Gap: "no room"} }, gaps: []int{1}},
		{name: "the cluster had not settled", path: func(p *path) {
			p.twin()
			p.create(settings)
			p.lack(evidence.Settled)
		}, gaps: []int{1}},
	})
}

func TestOrphansOwner(t *testing.T) {
	owned := func(p *path, dependent string) {
		p.create(gadget)
		p.create(dependent, ownedBy("Gadget shop/a"))
		p.step()
	}
	check(t, "orphans/owner", []example{
		{name: "the reference's version is no longer served", path: func(p *path) {
			owned(p, settings)
			p.serve("toys.test/v2", "Gadget", true)
		}, want: []finding{{steps: "2", objects: settingsName, says: "Gadget in toys.test/v1, which is not served"}}},
		{name: "a namespaced owner of a cluster-scoped object", path: func(p *path) { owned(p, role) },
			want: []finding{{steps: "1-2", objects: "ClusterRole reader", says: "namespaced Gadget"}}},
		{name: "the owner was replaced, and nothing collects", path: func(p *path) {
			owned(p, settings)
			p.remove("Gadget shop/a")
			p.create(gadget)
			p.update(settingsName, overdue)
		}, want: []finding{{steps: "2", objects: settingsName, says: "has not acted"}}},
		{name: "the owner is in another namespace", path: func(p *path) {
			owned(p, "v1 ConfigMap other/a")
			p.update("ConfigMap other/a", overdue)
		}, want: []finding{{steps: "2", objects: "ConfigMap other/a"}}},
		{name: "the owner lives", path: func(p *path) { owned(p, settings) }},
		{name: "a cluster-scoped owner", path: func(p *path) { p.create(settings, ownedBy("Node n1"), overdue) }},
		{name: "about to be collected", path: func(p *path) {
			owned(p, settings)
			p.remove("Gadget shop/a")
		}},
		{name: "being deleted", path: func(p *path) {
			owned(p, settings)
			p.remove("Gadget shop/a")
			p.update(settingsName, deleting("toys.test/hold"), overdue)
		}},
		{name: "an extension server keeps the owner", path: func(p *path) {
			p.create("apiregistration.k8s.io/v1 APIService v1.toys.test", facts(evidence.Facts{
				References: []evidence.ID{id("v1 Service shop/toys")},
			}))
			owned(p, settings)
			p.remove("Gadget shop/a")
			p.update(settingsName, overdue)
		}},
		{name: "a member did not answer", members: 2, path: func(p *path) {
			owned(p, settings)
			p.unserve("Gadget")
			p.now.Servers = p.now.Servers[:1]
			p.lack(evidence.API)
		}, gaps: []int{2}},
	})
}

func TestOrphansFinalizer(t *testing.T) {
	stuck := func(p *path) {
		p.create(gadget)
		p.step()
		p.update("Gadget shop/a", deleting("toys.test/hold"), overdue)
		p.step()
	}
	check(t, "orphans/finalizer", []example{
		{name: "nobody removes the finalizer", path: stuck, want: []finding{
			{steps: "2-3", objects: "Gadget shop/a", says: "waits for ever on toys.test/hold"},
		}},
		{name: "a namespace says what holds it up", path: func(p *path) {
			p.update("Namespace shop", deleting(), overdue, facts(evidence.Facts{Blocked: "discovery failed"}))
		}, want: []finding{{steps: "1", objects: "Namespace shop", says: "discovery failed"}}},
		{name: "a later step lets it finish", path: func(p *path) {
			stuck(p)
			p.remove("Gadget shop/a")
		}},
		{name: "within the deadline", path: func(p *path) { p.create(gadget, deleting("toys.test/hold")) }},
		{name: "an uncollected dependent has its own rule", path: func(p *path) { p.create(gadget, overdue) }},
		{name: "the end was not read", path: func(p *path) {
			stuck(p)
			p.lack(evidence.API)
		}, gaps: []int{3}},
	})
}

func TestOrphansReference(t *testing.T) {
	const webhook, service = "admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration guard", "v1 Service shop/guard"
	refers := facts(evidence.Facts{References: []evidence.ID{id(service)}})
	loses := func(p *path) {
		p.create(service)
		p.create(webhook, refers)
		p.step()
		p.remove("Service shop/guard")
	}
	release := func(p *path) {
		p.serve("toys.test/v1", "Gadget", true)
		p.create("v1 Secret shop/release", facts(evidence.Facts{Manifest: []reports.Object{reported(gadget)}}))
		p.move()
	}
	const guard = "ValidatingWebhookConfiguration guard"
	check(t, "orphans/reference", []example{
		{name: "the target was removed", path: func(p *path) {
			loses(p)
			p.step()
		}, want: []finding{{steps: "2-3", objects: guard, says: "Service shop/guard is referred to"}}},
		{name: "the scenario's own reference, though the twin has it too", path: func(p *path) {
			p.apply(webhook, refers)
			p.twin()
		}, want: []finding{{steps: "1", objects: guard}}},
		{name: "a pod of the scenario's workload", path: func(p *path) {
			p.apply("apps/v1 " + database)
			p.create("v1 Pod shop/db-0", ownedBy(database), refers)
		}, want: []finding{{steps: "1", objects: "Pod shop/db-0"}}},
		{name: "a Helm release names a removed API version", path: func(p *path) {
			release(p)
			p.serve("toys.test/v2", "Gadget", true)
		}, want: []finding{{steps: "2", objects: "Secret shop/release", says: "Gadget in toys.test/v1, which is not served"}}},
		{name: "a Helm release names served ones", path: release},
		{name: "the target is back", path: func(p *path) {
			loses(p)
			p.step()
			p.create(service)
		}},
		{name: "a built-in reference that never led anywhere", path: func(p *path) { p.create(webhook, refers) }},
		{name: "a built-in reference that dangles in the twin too", path: func(p *path) {
			loses(p)
			p.twin()
		}},
		{name: "the referrer is being deleted", path: func(p *path) { p.apply(webhook, refers, deleting()) }},
		{name: "the end was not read", path: func(p *path) { p.lack(evidence.Census) }, gaps: []int{1}},
	})
}

func TestASecretThatOnlyAProgramWouldMakeIsNotJudgedAmongSimulatedPods(t *testing.T) {
	const secret = "v1 Secret shop/cert"
	job := func(p *path) { p.create("batch/v1 Job shop/make-cert") }
	for _, test := range []struct {
		name     string
		path     func(*path)
		unjudged bool
	}{
		{"a Job", job, true},
		{"an account that may create it", func(p *path) {
			role := p.create("rbac.authorization.k8s.io/v1 Role shop/op", facts(evidence.Facts{Grants: []string{"create secrets"}}))
			references := []evidence.ID{role.ID, p.create("v1 ServiceAccount shop/op").ID}
			p.create("rbac.authorization.k8s.io/v1 RoleBinding shop/op", facts(evidence.Facts{References: references}))
		}, true},
		{"nothing would make it", func(*path) {}, false},
		{"a Job elsewhere", func(p *path) { p.create("batch/v1 Job other/make-cert") }, false},
		{"pods really run", func(p *path) { job(p); p.Simulated = nil }, false},
		{"it was there once", func(p *path) { job(p); p.create(secret); p.step(); p.remove("Secret shop/cert") }, false},
	} {
		p := newPath(1)
		p.Simulated = []string{"pods"}
		p.apply("v1 Pod shop/web", facts(evidence.Facts{References: []evidence.ID{id(secret)}}))
		test.path(p)
		outcome := rules.All()[slices.Index(rules.Names(), "orphans/reference")].Judge(p.Run)
		if len(outcome.Unjudged)+len(outcome.Findings) != 1 || (len(outcome.Unjudged) == 1) != test.unjudged {
			t.Errorf("%s: the outcome is %+v", test.name, outcome)
		}
	}
}
