package rules_test

import (
	"testing"

	"github.com/switchback-k8s/switchback/internal/evidence"
)

const (
	database   = "StatefulSet shop/db"
	deployment = "Deployment shop/web"
)

// runWorkloads starts a StatefulSet and a Deployment of one pod each in step 2, and begins a version change as step 3.
func runWorkloads(p *path) {
	p.step()
	p.apply("apps/v1 "+database, template("one"))
	p.create("v1 Pod shop/db-0", ownedBy(database), onNode("n1"))
	p.apply("apps/v1 "+deployment, template("one"))
	p.create("apps/v1 ReplicaSet shop/web-1", ownedBy(deployment), template("one"))
	p.create("v1 Pod shop/web-1-a", ownedBy("ReplicaSet shop/web-1"), onNode("n1"))
	p.move()
}

func replaceDatabasePod(p *path, requests ...evidence.Request) {
	p.remove("Pod shop/db-0", requests...)
	p.create("v1 Pod shop/db-0", ownedBy(database), onNode("n1"))
}

func rollDeployment(p *path) {
	p.create("apps/v1 ReplicaSet shop/web-2", ownedBy(deployment), template("two"))
	p.create("v1 Pod shop/web-2-a", ownedBy("ReplicaSet shop/web-2"), onNode("n1"))
	p.remove("Pod shop/web-1-a", deletion("controller:replicaset-controller"))
}

func TestObjectsRestarted(t *testing.T) {
	controller := deletion("controller:statefulset-controller")
	scaled := func(_ *path, o *evidence.Object) { o.Generation++ }
	scheduler, taints := evidence.Request{Verb: "delete", User: "system:kube-scheduler"}, deletion("controller:node-controller")
	examples := []example{
		{name: "a release lowered its count, and an autoscaler raised it again", path: func(p *path) {
			p.apply("apps/v1 StatefulSet shop/cache", template("a"))
			p.create("v1 Pod shop/cache-1", ownedBy("StatefulSet shop/cache"), onNode("n1"))
			p.install("op")
			scale := request("update", "controller:horizontal-pod-autoscaler")
			scale.Subresource = "scale"
			p.audit("StatefulSet shop/cache", request("patch", evidence.HarnessAgent), scale)
			p.remove("Pod shop/cache-1")
			p.create("v1 Pod shop/cache-1", ownedBy("StatefulSet shop/cache"), onNode("n1"))
		}},
		{name: "preempted by what the scenario applied", path: func(p *path) {
			p.step()
			p.audit(p.apply("v1 Pod shop/urgent").String(), request("patch", evidence.HarnessAgent))
			replaceDatabasePod(p, scheduler)
		}},
		{name: "preempted while the scenario only waits", path: func(p *path) {
			p.step()
			replaceDatabasePod(p, scheduler)
		}, want: []finding{{steps: "4", objects: database}}},
		{name: "preempted in a version change", path: func(p *path) {
			replaceDatabasePod(p, scheduler)
		}, want: []finding{{steps: "3", objects: database}}},
		{name: "driven out by the scenario's taint", path: func(p *path) {
			p.step()
			p.audit("Node n1", request("patch", evidence.HarnessAgent))
			p.step()
			replaceDatabasePod(p, taints)
		}},
		{name: "driven out by the cluster's own taint", path: func(p *path) {
			p.step()
			p.audit("Node n1", request("patch", "controller:node-controller"))
			replaceDatabasePod(p, taints)
		}, want: []finding{{steps: "4", objects: database}}},
		{name: "a StatefulSet rolls", path: func(p *path) { replaceDatabasePod(p, controller) },
			want: []finding{{steps: "3", objects: database, says: "replaced db-0"}}},
		{name: "a Deployment rolls", path: rollDeployment, want: []finding{{steps: "3", objects: deployment, says: "replaced web-1-a"}}},
		{name: "a Deployment that keeps no history rolls", path: func(p *path) {
			rollDeployment(p)
			p.remove("ReplicaSet shop/web-1", deletion("controller:deployment-controller"))
		}, want: []finding{{steps: "3", objects: deployment}}},
		{name: "a pod fails and is replaced", path: func(p *path) {
			p.update("Pod shop/web-1-a", finished)
			p.create("v1 Pod shop/web-1-b", ownedBy("ReplicaSet shop/web-1"), onNode("n1"))
		}, want: []finding{{steps: "3", objects: deployment, says: "replaced web-1-a"}}},
		{name: "a pod is still terminating", path: func(p *path) {
			p.update("Pod shop/db-0", deleting())
		}, want: []finding{{steps: "3", objects: database}}},
		{name: "a container restarts", path: func(p *path) { p.get("Pod shop/db-0").Restarts++ },
			want: []finding{{steps: "3", objects: database, says: "restarted db-0"}}},
		{name: "an eviction excuses one replacement", path: func(p *path) {
			replaceDatabasePod(p, eviction())
			replaceDatabasePod(p, controller)
		}, want: []finding{{steps: "3", objects: database}}},
		{name: "the new version only spells the template differently", path: func(p *path) {
			p.get(database).PodTemplate = "one, with a new default"
			replaceDatabasePod(p, controller)
		}, want: []finding{{steps: "3", objects: database}}},
		{name: "scaling is no change of template", path: func(p *path) {
			p.update(database, scaled)
			replaceDatabasePod(p, controller)
		}, want: []finding{{steps: "3", objects: database}}},
		{name: "a custom controller's pods", path: func(p *path) {
			p.create(gadget)
			p.create("v1 Pod shop/a-1", ownedBy("Gadget shop/a"), onNode("n1"))
			p.move()
			p.remove("Pod shop/a-1", deletion("operator"))
			p.create("v1 Pod shop/a-2", ownedBy("Gadget shop/a"), onNode("n1"))
		}, want: []finding{{steps: "4", objects: "Gadget shop/a"}}},

		{name: "a new revision alone", path: func(p *path) { p.create("apps/v1 ControllerRevision shop/db-2", ownedBy(database)) }},
		{name: "the template was changed", path: func(p *path) {
			p.update(deployment, template("two"))
			rollDeployment(p)
		}},
		{name: "the rollout of a changed template goes on in a later step", path: func(p *path) {
			p.update(database, template("two"))
			p.step()
			replaceDatabasePod(p, controller)
		}},
		{name: "evicted", path: func(p *path) { replaceDatabasePod(p, eviction(), deletion("kubelet")) }},
		{name: "a step deleted the pod", path: func(p *path) { replaceDatabasePod(p, deletion(evidence.HarnessAgent)) }},
		{name: "a step deleted the ReplicaSet", path: func(p *path) {
			rollDeployment(p)
			p.remove("ReplicaSet shop/web-1", deletion(evidence.HarnessAgent))
		}},
		{name: "the workload was deleted", path: func(p *path) {
			p.remove("Pod shop/db-0")
			p.remove(database)
		}},
		{name: "scaled down", path: func(p *path) {
			p.update(database, scaled)
			p.remove("Pod shop/db-0", controller)
		}},
		{name: "scaled down, and the pod is still terminating", path: func(p *path) {
			p.update(database, scaled)
			p.update("Pod shop/db-0", deleting())
		}},
		{name: "the node was removed", path: func(p *path) {
			p.remove("Node n1")
			replaceDatabasePod(p, deletion("controller:pod-garbage-collector"))
		}},
		{name: "a container restarts on a drained node", path: func(p *path) {
			p.update("Node n1", facts(evidence.Facts{Cordoned: true}))
			p.update("Node n1", facts(evidence.Facts{}))
			p.get("Pod shop/db-0").Restarts++
		}},
		{name: "a Job, and a pod that had finished", path: func(p *path) {
			p.create("batch/v1 Job shop/job", template("one"))
			p.create("v1 Pod shop/job-a", ownedBy("Job shop/job"), onNode("n1"))
			p.create("v1 Pod shop/db-1", ownedBy(database), onNode("n1"), finished)
			p.move()
			p.remove("Pod shop/job-a")
			p.create("v1 Pod shop/job-b", ownedBy("Job shop/job"), onNode("n1"))
			p.remove("Pod shop/db-1")
			p.create("v1 Pod shop/db-1", ownedBy(database), onNode("n1"))
		}},
		{name: "a snapshot was restored", path: func(p *path) {
			replaceDatabasePod(p)
			p.now.RestoredTo = 1
		}},
		{name: "without the audit log it may have been an eviction", path: func(p *path) {
			replaceDatabasePod(p)
			p.lack(evidence.Audit)
		}, gaps: []int{3}},
		{name: "the cluster had not settled", path: func(p *path) { p.lack(evidence.Settled) }, gaps: []int{3}},
	}
	for i, e := range examples {
		examples[i].path = func(p *path) {
			runWorkloads(p)
			e.path(p)
		}
	}
	check(t, "objects/restarted", append(examples, example{name: "a container of the cluster's own add-on restarts", path: func(p *path) {
		p.create("apps/v1 DaemonSet kube-system/proxy", template("one"))
		p.create("v1 Pod kube-system/proxy-a", ownedBy("DaemonSet kube-system/proxy"), onNode("n1"))
		p.move()
		p.get("Pod kube-system/proxy-a").Restarts++
	}}))
}
