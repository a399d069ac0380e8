package rules_test

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

const gadget = "toys.test/v1 Gadget shop/a"

func TestStorageUndecodable(t *testing.T) {
	check(t, "storage/undecodable", []example{
		{name: "unreadable until the path goes back", path: func(p *path) {
			p.create(gadget)
			p.create("toys.test/v1 Gadget shop/readable")
			p.move()
			p.unreadable(1, "Gadget shop/a")
			p.move()
		}, want: []finding{
			{steps: "2", resolved: true, objects: "Gadget shop/a",
				says: "1.33.4 cannot read gadgets.toys.test stored as v1 | cannot decode"},
		}},
		{name: "one member of three", members: 3, path: func(p *path) {
			p.create(gadget)
			p.now.Servers[2].Version = "1.34.3"
			p.unreadable(3, "Gadget shop/a")
		}, want: []finding{{steps: "1", objects: "Gadget shop/a", says: "1.34.3 cannot read"}}},
		{name: "members of one version make one finding", members: 2, path: func(p *path) {
			p.create(gadget)
			p.unreadable(1, "Gadget shop/a")
			p.unreadable(2, "Gadget shop/a")
		}, want: []finding{{steps: "1", objects: "Gadget shop/a"}}},
		{name: "a lost key", path: func(p *path) {
			p.create("v1 Secret shop/a", encrypted("aescbc:first"))
			p.unreadable(1, "Secret shop/a")
		}, want: []finding{{steps: "1", objects: "Secret shop/a", says: "encrypted with aescbc:first"}}},
		{name: "a stored version that is not served", path: func(p *path) {
			p.create(gadget)
			p.serve("toys.test/v2", "Gadget", true)
		}},
		{name: "no apiserver answered", path: func(p *path) {
			p.lack(evidence.API)
			p.now.Servers = nil
		}, gaps: []int{1}},
		{name: "no census", path: func(p *path) { p.lack(evidence.Census) }, gaps: []int{1}},
	})
}

func TestStorageUnserved(t *testing.T) {
	check(t, "storage/unserved", []example{
		{name: "the kind goes and returns", path: func(p *path) {
			p.apply(gadget)
			p.move()
			p.unserve("Gadget")
			p.step()
			p.move()
			p.serve("toys.test/v1", "Gadget", true)
		}, want: []finding{{steps: "2-3", resolved: true, objects: "Gadget shop/a", says: "no API serves Gadget.toys.test, stored as v1"}}},
		{name: "the same kind in another group is no help", path: func(p *path) {
			p.apply(gadget)
			p.serve("other.test/v1", "Gadget", true)
		}, want: []finding{{steps: "1", objects: "Gadget shop/a"}}},
		{name: "served in another version", path: func(p *path) {
			p.apply(gadget)
			p.serve("toys.test/v2", "Gadget", true)
		}},
		{name: "served by one member", members: 2, path: func(p *path) {
			p.apply(gadget)
			p.unserve("Gadget", 1)
		}},
		{name: "discovery of the group failed", path: func(p *path) {
			p.apply(gadget)
			p.unserve("Gadget")
			p.now.Servers[0].Undiscovered = []string{"toys.test"}
		}, gaps: []int{1}},
		{name: "a member did not answer", members: 2, path: func(p *path) {
			p.apply(gadget)
			p.unserve("Gadget")
			p.now.Servers = p.now.Servers[:1]
			p.lack(evidence.API)
		}, gaps: []int{1}},
	})
}

func TestStorageNoNamespace(t *testing.T) {
	check(t, "storage/no-namespace", []example{
		{name: "an object outlives its namespace", path: func(p *path) {
			p.create(gadget)
			p.step()
			p.remove("Namespace shop")
		}, want: []finding{{steps: "2", objects: "Gadget shop/a", says: "namespace shop is gone"}}},
		{name: "the namespace is still being deleted", path: func(p *path) {
			p.create(gadget)
			p.update("Namespace shop", deleting())
		}},
		{name: "an event", path: func(p *path) { p.create("v1 Event gone/a", expiring) }},
		{name: "no census", path: func(p *path) { p.lack(evidence.Census) }, gaps: []int{1}},
	})
}

func TestStorageCRDVersions(t *testing.T) {
	define := func(p *path, versions, stored []string) {
		p.create("apiextensions.k8s.io/v1 CustomResourceDefinition gadgets.toys.test",
			facts(evidence.Facts{
				Defines: &evidence.Definition{Group: "toys.test", Kind: "Gadget", Versions: versions, StoredVersions: stored, Served: true},
			}))
	}
	both, second := []string{"v1", "v2"}, []string{"v2"}
	check(t, "storage/crd-versions", []example{
		{name: "storedVersions was trimmed", path: func(p *path) {
			define(p, both, second)
			p.create(gadget)
			p.create("toys.test/v2 Gadget shop/rewritten")
		}, want: []finding{{steps: "1", objects: "Gadget shop/a", says: "stored as v1, which its status.storedVersions lacks"}}},
		{name: "the version was dropped", path: func(p *path) {
			define(p, second, second)
			p.create(gadget)
		}, want: []finding{{steps: "1", objects: "Gadget shop/a", says: "spec.versions lacks"}}},
		{name: "both versions are listed", path: func(p *path) {
			define(p, both, both)
			p.create(gadget)
		}},
		{name: "an encrypted object", path: func(p *path) {
			define(p, both, second)
			p.create(gadget, encrypted("aescbc:first"))
		}},
		{name: "the CRDs could not be read", path: func(p *path) { p.lack(evidence.API) }, gaps: []int{1}},
	})
}

func TestStorageStale(t *testing.T) {
	check(t, "storage/stale", []example{
		{name: "stale until it is rewritten", path: func(p *path) {
			p.create(gadget)
			p.move()
			p.serve("toys.test/v2", "Gadget", true)
			p.step()
			p.get("Gadget shop/a").Version = "v2"
		}, want: []finding{{steps: "2", resolved: true, objects: "Gadget shop/a", says: "still stored as v1; writes now use v2"}}},
		{name: "an earlier key", path: func(p *path) {
			p.create("v1 Secret shop/a", encrypted("aescbc:first"))
			p.create("v1 Secret shop/b", encrypted("aescbc:second"))
			p.now.Servers[0].Resource("", "Secret").Encryption = "aescbc:second"
		}, want: []finding{{steps: "1", objects: "Secret shop/a", says: "encrypted with aescbc:second"}}},
		{name: "one member still writes it so", members: 2, path: func(p *path) {
			p.create(gadget)
			p.now.Servers[0].Resource("toys.test", "Gadget").StorageHash = evidence.StorageHash("toys.test", "v2", "Gadget")
		}},
		{name: "unreadable and unserved objects have their own rules", path: func(p *path) {
			p.create(gadget)
			p.serve("toys.test/v2", "Gadget", true)
			p.unreadable(1, "Gadget shop/a")
			p.create("toys.test/v1 Widget shop/a")
			p.unserve("Widget")
		}},
		{name: "no census", path: func(p *path) { p.lack(evidence.Census) }, gaps: []int{1}},
	})
}

func TestStorageDisagreement(t *testing.T) {
	check(t, "storage/disagreement", []example{
		{name: "while versions are mixed", members: 3, path: func(p *path) {
			p.create(gadget)
			p.move()
			p.now.Servers[0].Resource("toys.test", "Gadget").StorageHash = evidence.StorageHash("toys.test", "v2", "Gadget")
			p.move()
			p.serve("toys.test/v2", "Gadget", true)
		}, want: []finding{{steps: "2", resolved: true, says: "members write gadgets.toys.test as v1 and as v2"}}},
		{name: "different keys", members: 2, path: func(p *path) {
			p.create("v1 Secret shop/a")
			p.now.Servers[1].Resource("", "Secret").Encryption = "aescbc:first"
		}, want: []finding{{steps: "1", says: "as v1 and as v1, encrypted with aescbc:first"}}},
		{name: "served by one member alone", members: 2, path: func(p *path) {
			p.create(gadget)
			p.unserve("Gadget", 2)
		}},
		{name: "a member did not answer", members: 2, path: func(p *path) { p.lack(evidence.API) }, gaps: []int{1}},
	})
}
