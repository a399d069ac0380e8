package rules_test

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

const (
	settings     = "v1 ConfigMap shop/settings"
	settingsName = "ConfigMap shop/settings"
)

func TestObjectsDeleted(t *testing.T) {
	// goes applies an object, and removes it in the next step.
	goes := func(p *path, text string, edits []edit, requests ...evidence.Request) {
		name := p.apply(text, edits...).String()
		p.step()
		p.remove(name, requests...)
	}
	collector := deletion("controller:generic-garbage-collector")
	emptier := deletion("controller:namespace-controller")
	descheduled := evidence.Request{
		Verb: "create", Subresource: "eviction", Agent: "descheduler", User: "system:serviceaccount:ops:descheduler",
	}
	definition := "apiextensions.k8s.io/v1 CustomResourceDefinition gadgets.toys.test"
	asJSON := []edit{func(_ *path, o *evidence.Object) { o.Encoding = "json" }}
	check(t, "objects/deleted", []example{
		{name: "deleted by a tool, and reported once", path: func(p *path) {
			goes(p, settings, nil, deletion("pruner/v2"))
			p.step()
		}, want: []finding{{steps: "2", objects: settingsName, says: "deleted by pruner/v2 as admin"}}},
		{name: "made again", path: func(p *path) {
			goes(p, settings, nil, deletion("pruner/v2"))
			p.create(settings)
		}, want: []finding{{steps: "2", objects: settingsName, says: "another UID"}}},
		{name: "deleted with its collection", path: func(p *path) {
			goes(p, settings, nil)
			p.now.Requests = []evidence.Request{{Verb: "deletecollection", Resource: "configmaps", Namespace: "shop", Agent: "pruner/v2"}}
		}, want: []finding{{steps: "2", objects: settingsName, says: "deleted by pruner/v2"}}},
		{name: "removed from etcd itself", path: func(p *path) { goes(p, settings, nil) }, want: []finding{
			{steps: "2", objects: settingsName, says: "vanished"},
		}},
		{name: "a finalizer held it for a step", path: func(p *path) {
			p.apply(settings)
			p.step()
			p.update(settingsName, deleting("toys.test/hold"))
			p.audit(settingsName, deletion("pruner/v2"))
			p.step()
			p.step()
			p.remove(settingsName, request("patch", "operator"))
		}, want: []finding{{steps: "4", objects: settingsName, says: "deleted by pruner/v2"}}},
		{name: "collected though its owner lives", path: func(p *path) {
			goes(p, settings, []edit{ownedBy("Node n1")}, collector)
		}, want: []finding{{steps: "2", objects: settingsName, says: "generic-garbage-collector"}}},
		{name: "a pod collected though its node lives", path: func(p *path) {
			goes(p, "v1 Pod shop/a", []edit{onNode("n1")}, deletion("controller:pod-garbage-collector"))
		}, want: []finding{{steps: "2", objects: "Pod shop/a"}}},
		{name: "a custom object vanishes though its CRD lives", path: func(p *path) {
			p.create(definition)
			goes(p, gadget, asJSON)
		}, want: []finding{{steps: "2", objects: "Gadget shop/a", says: "vanished"}}},

		{name: "an object that nobody wanted", path: func(p *path) {
			p.create(settings)
			p.step()
			p.remove(settingsName, deletion("pruner/v2"))
		}},
		{name: "evicted", path: func(p *path) { goes(p, "v1 Pod shop/a", nil, eviction(), deletion("kubelet")) }},
		{name: "evicted a step before its grace period ended", path: func(p *path) {
			p.apply("v1 Pod shop/a")
			p.step()
			p.update("Pod shop/a", deleting())
			p.audit("Pod shop/a", eviction())
			p.step()
			p.remove("Pod shop/a", deletion("kubelet"))
		}},
		{name: "its owner is gone", path: func(p *path) {
			goes(p, settings, []edit{ownedBy("Node n1")}, collector)
			p.remove("Node n1")
		}},
		{name: "a step deletes its namespace", path: func(p *path) {
			goes(p, settings, nil, emptier)
			p.remove("Namespace shop", deletion(evidence.HarnessAgent))
		}},
		{name: "another client deletes its namespace", path: func(p *path) {
			goes(p, settings, nil, emptier)
			p.remove("Namespace shop", deletion("janitor"))
		}, want: []finding{{steps: "2", objects: settingsName, says: "went with Namespace shop, which janitor as admin deleted"}}},
		{name: "another client deleted its namespace some steps ago", path: func(p *path) {
			p.apply(settings)
			p.step()
			p.update("Namespace shop", deleting())
			p.audit("Namespace shop", deletion("janitor"))
			p.step()
			p.step()
			p.remove(settingsName, emptier)
		}, want: []finding{{steps: "4", objects: settingsName, says: "which janitor as admin deleted"}}},
		{name: "emptied out of a namespace that stays", path: func(p *path) { goes(p, settings, nil, emptier) },
			want: []finding{{steps: "2", objects: settingsName, says: "namespace-controller"}}},
		{name: "evicted by a program that nobody asked", path: func(p *path) {
			goes(p, "v1 Pod shop/a", []edit{onNode("n1")}, descheduled)
		},
			want: []finding{{steps: "2", objects: "Pod shop/a", says: "descheduler"}}},
		{name: "evicted by a program that drains its node", path: func(p *path) {
			goes(p, "v1 Pod shop/a", []edit{onNode("n1")}, descheduled)
			p.update("Node n1", facts(evidence.Facts{Cordoned: true}))
		}},
		{name: "its CRD is gone", path: func(p *path) {
			p.create(definition)
			goes(p, gadget, asJSON)
			p.remove(id(definition).String())
			p.unserve("Gadget")
		}},
		{name: "its node is gone", path: func(p *path) {
			goes(p, "v1 Pod shop/a", []edit{onNode("n1")}, deletion("controller:pod-garbage-collector"))
			p.remove("Node n1")
		}},
		{name: "etcd expired it", path: func(p *path) { goes(p, "v1 Event shop/a", []edit{expiring}) }},
		{name: "a controller expired it", path: func(p *path) {
			goes(p, "batch/v1 Job shop/a", nil, deletion("controller:ttl-after-finished-controller"))
		}},
		{name: "it expired between the census and the reading of the audit log", path: func(p *path) {
			p.apply("batch/v1 Job shop/a")
			p.audit("Job shop/a", deletion("controller:ttl-after-finished-controller"))
			p.step()
			p.remove("Job shop/a")
		}},
		{name: "nobody can decrypt it", path: func(p *path) {
			p.apply(settings)
			p.move()
			p.update(settingsName, encrypted("aescbc:lost")).UID = ""
		}},
		{name: "no audit log", path: func(p *path) { p.lack(evidence.Audit) }, gaps: []int{1}},
		{name: "no census", path: func(p *path) {
			p.apply(settings)
			p.step()
			p.now.State = evidence.State{}
			p.lack(evidence.Census)
		}, gaps: []int{2}},
	})
}

func TestObjectsFieldLost(t *testing.T) {
	misses := func(p *path, stored bool) {
		p.move()
		p.wanted(settingsName).Missing = []evidence.Field{{Path: "spec.new", Stored: stored}}
	}
	check(t, "objects/field-lost", []example{
		{name: "hidden until the path goes forward", path: func(p *path) {
			p.apply(settings)
			misses(p, true)
			p.move()
		}, want: []finding{{steps: "2", resolved: true, severity: reports.Warning, objects: settingsName, says: "spec.new"}}},
		{name: "hidden, then dropped by a write", path: func(p *path) {
			p.apply(settings)
			misses(p, true)
			misses(p, false)
			misses(p, false)
		}, want: []finding{
			{steps: "2", resolved: true, severity: reports.Warning, objects: settingsName, says: "hidden"},
			{steps: "3-4", objects: settingsName, says: "gone for good"},
		}},
		{name: "what comes back by itself was only hidden", path: func(p *path) {
			p.apply(settings)
			misses(p, false)
			misses(p, false)
			p.move()
			misses(p, false)
		}, want: []finding{
			{steps: "2-3", resolved: true, severity: reports.Warning, objects: settingsName},
			{steps: "5", objects: settingsName, says: "gone for good"},
		}},
		{name: "what is applied again was lost", path: func(p *path) {
			p.apply(settings)
			misses(p, false)
			p.step()
			p.wanted(settingsName).AppliedAt = 3
		}, want: []finding{{steps: "2", resolved: true, objects: settingsName}}},
		{name: "what a command puts back was lost", path: func(p *path) {
			p.apply(settings)
			misses(p, false)
			p.exec()
			p.step()
		}, want: []finding{{steps: "2", resolved: true, objects: settingsName}}},
		{name: "what a restore puts back was lost", path: func(p *path) {
			p.apply(settings)
			misses(p, false)
			p.step()
			p.now.RestoredTo = 1
		}, want: []finding{{steps: "2", resolved: true, objects: settingsName}}},
		{name: "every field is there", path: func(p *path) {
			p.apply(settings)
			p.move()
		}},
		{name: "the fields could not be looked for", path: func(p *path) { p.lack(evidence.Fields) }, gaps: []int{1}},
	})
}

func TestObjectsUnwritable(t *testing.T) {
	answers := func(p *path, answer evidence.DryRun) {
		p.move()
		p.wanted(settingsName).DryRun = &answer
	}
	check(t, "objects/unwritable", []example{
		{name: "refused until the path goes back", path: func(p *path) {
			p.apply(settings)
			answers(p, evidence.DryRun{Refusal: "field is immutable"})
			answers(p, evidence.DryRun{})
		}, want: []finding{{steps: "2", resolved: true, objects: settingsName, says: "field is immutable"}}},
		{name: "refused before the move as well", path: func(p *path) {
			p.apply(settings)
			p.wanted(settingsName).DryRun = &evidence.DryRun{Refusal: "duplicate entries"}
			answers(p, evidence.DryRun{Refusal: "duplicate entries"})
		}, already: []finding{{steps: "1-2", objects: settingsName, says: "duplicate entries"}}},
		{name: "what one move broke stays its fault through the next", path: func(p *path) {
			p.apply(settings)
			p.wanted(settingsName).DryRun = &evidence.DryRun{}
			answers(p, evidence.DryRun{Refusal: "field is immutable"})
			answers(p, evidence.DryRun{Refusal: "field is immutable"})
		}, want: []finding{{steps: "2-3", objects: settingsName, says: "will be refused"}}},
		{name: "a release breaks it, and a change of the object says nothing more", path: func(p *path) {
			p.apply(settings)
			p.install("op")
			p.wanted(settingsName).DryRun = &evidence.DryRun{Refusal: "denied"}
			p.now.Writes = problem(settings, evidence.Refused)
		}, want: []finding{{steps: "2", objects: settingsName, says: "the next apply of the manifest of " + settingsName}}},
		{name: "a release's own new manifest has a form that only its tool takes", path: func(p *path) {
			p.install("op")
			p.apply(settings)
			p.install("op")
			w := p.wanted(settingsName)
			w.AppliedAt, w.DryRun = 3, &evidence.DryRun{Refusal: "duplicate entries", Malformed: true}
		}, already: []finding{{steps: "3", objects: settingsName, says: "its own tool"}}},
		{name: "what a controller made", path: func(p *path) {
			p.create(settings)
			for _, cause := range []evidence.Cause{evidence.Refused, evidence.ApplyRefused, evidence.StatusRefused, evidence.NoStatus} {
				p.move()
				p.now.Writes = problem(settings, cause)
			}
		}, want: []finding{
			{steps: "2", resolved: true, objects: settingsName, says: "even a label"},
			{steps: "3", resolved: true, objects: settingsName, says: "server-side apply"},
			{steps: "4", resolved: true, objects: settingsName, says: "the status of"},
			{steps: "5", severity: reports.Warning, objects: settingsName, says: "status subresource"},
		}},
		{name: "the status of a finished Job", path: func(p *path) {
			p.create(settings)
			p.move()
			p.now.Writes = problem(settings, evidence.FinalStatusRefused)
		}, want: []finding{{steps: "2", severity: reports.Note, objects: settingsName, says: "no harm"}}},
		{name: "made halfway through an upgrade, and refused by the old members, which then take over", path: func(p *path) {
			p.move()
			p.byHand()
			p.apply(settings)
			p.now.Writes = problem(settings, evidence.Refused)
			p.now.Writes.Problems[0].Split = true
			p.move()
			p.now.Writes = problem(settings, evidence.Refused)
		}, want: []finding{{steps: "3-4", objects: settingsName, says: "even a label"}}},
		{name: "made halfway through an upgrade, and refused by every member", path: func(p *path) {
			p.move()
			p.byHand()
			p.apply(settings)
			p.now.Writes = problem(settings, evidence.Refused)
		}, already: []finding{{steps: "3", objects: settingsName}}},
		{name: "a pod that an upgrade replaces was unwritable before", path: func(p *path) {
			p.create("apps/v1 StatefulSet shop/db")
			p.create("v1 Pod shop/a", ownedBy("StatefulSet shop/db"))
			p.now.Writes = problem("v1 Pod shop/a", evidence.Refused)
			p.move()
			p.create("v1 Pod shop/b", ownedBy("StatefulSet shop/db"))
			p.now.Writes = problem("v1 Pod shop/b", evidence.Refused)
		}, already: []finding{{steps: "1", resolved: true, objects: "Pod shop/a"}, {steps: "1-2", objects: "Pod shop/b"}}},
		{name: "in the first release's evidence only a move is blamed", path: func(p *path) {
			p.Edition = 0
			p.apply(settings)
			p.install("op")
			p.wanted(settingsName).DryRun = &evidence.DryRun{Refusal: "denied"}
			answers(p, evidence.DryRun{Refusal: "denied"})
		}, already: []finding{{steps: "2-3", objects: settingsName}}},
		{name: "it could not be tried before the move", path: func(p *path) {
			p.apply(settings)
			p.lack(evidence.DryRuns)
			answers(p, evidence.DryRun{Refusal: "field is immutable"})
		}, gaps: []int{1, 2}},
		{name: "a step's own update", path: func(p *path) {
			p.now.Refusal = &evidence.Refusal{
				Message: "apply failed", Words: "field is immutable", Object: new(reported(settings)), Update: true,
			}
		}, want: []finding{{steps: "1", objects: settingsName, says: "apply failed | field is immutable"}}},
		{name: "only the API version is gone", path: func(p *path) {
			p.apply(settings)
			answers(p, evidence.DryRun{VersionUnserved: true})
		}, want: []finding{{steps: "2", severity: reports.Warning, objects: settingsName, says: "no longer served"}}},
		{name: "refused for a hidden field", path: func(p *path) {
			p.apply(settings)
			answers(p, evidence.DryRun{Refusal: ".spec.new: field not declared in schema", Undeclared: true})
			p.wanted(settingsName).Missing = []evidence.Field{{Path: "spec.new", Stored: true}}
		}},
		{name: "a refused creation", path: func(p *path) { p.now.Refusal = &evidence.Refusal{Object: new(reported(settings))} }},
		{name: "the dry runs could not be made", path: func(p *path) {
			p.move()
			p.lack(evidence.DryRuns)
		}, gaps: []int{2}},
	})
}

func TestObjectsFlapping(t *testing.T) {
	// writes gives an object one content for each letter, by each client in turn.
	writes := func(p *path, name, contents string, clients ...string) {
		for i, content := range contents {
			p.update(name, facts(evidence.Facts{Spec: string(content)}))
			p.audit(name, request("update", clients[i%len(clients)]))
		}
	}
	recreates := func(p *path, text string, times int, edits ...edit) {
		name := p.create(text, edits...).String()
		p.step()
		for range times {
			p.remove(name, deletion("old"))
			p.create(text, edits...)
			p.audit(name, request("create", "new"))
		}
	}
	updates := func(contents string, clients ...string) func(*path) {
		return func(p *path) {
			p.create(settings)
			p.step()
			writes(p, settingsName, contents, clients...)
		}
	}
	endpoints := func(restarts bool) func(*path) {
		return func(p *path) {
			name := p.create("v1 Endpoints shop/web").String()
			p.step()
			p.now.Restarts = restarts
			writes(p, name, "ababa", "old", "new")
		}
	}
	check(t, "objects/flapping", []example{
		{name: "deleted and created twice", path: func(p *path) { recreates(p, settings, 2) },
			want: []finding{{steps: "2", objects: settingsName, says: "new as admin, old as admin |  | deleted and created 2 times"}}},
		{name: "changed back three times", path: updates("ababa", "old", "new"), want: []finding{
			{steps: "2", objects: settingsName, says: "changed back 3 times"},
		}},
		{name: "three clients go round", path: updates("abcabcabca", "x", "y", "z"), want: []finding{{steps: "2", objects: settingsName}}},
		{name: "endpoints while nothing restarts", path: endpoints(false), want: []finding{{steps: "2", objects: "Endpoints shop/web"}}},
		{name: "endpoints of a member that restarts several times", path: endpoints(true)},
		{name: "recreated once", path: func(p *path) { recreates(p, settings, 1) }},
		{name: "changed back twice", path: updates("abab", "old", "new")},
		{name: "each member leaves and returns in turn", path: updates("oaoboco", "old", "new")},
		{name: "only the status changes", path: updates("aaaaaa", "old", "new")},
		{name: "one client", path: updates("abababab", "old")},
		{name: "the scenario is the other client", path: updates("abababab", "old", evidence.HarnessAgent)},
		{name: "a pod with a controller", path: func(p *path) { recreates(p, "v1 Pod shop/a", 2, ownedBy("Node n1")) }},
		{name: "no journal", path: func(p *path) { p.lack(evidence.Journal) }, gaps: []int{1}},
	})
}
