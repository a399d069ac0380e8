package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var objectsRestarted = Rule{
	Name: "objects/restarted", Severity: reports.Error,
	Headline: "pods are restarted",
	Summary:  "a workload's pods were replaced or restarted, though nobody changed its template or drained its node",
	Doc: `Changing the control plane must not disturb running workloads. The rule follows every pod that has a controller, including
those that came and went within a step, and fires when one was replaced or had a container restarted. A new revision that replaces no
pod is no finding.

Exempt are pods of a workload whose template was changed or that a snapshot caught in a rollout, pods that a drain or a command
evicted or that a delete step removed, pods that the scenario's own objects preempted or its own taint drove out, pods on a node that
was drained or removed, and Jobs and pods that had finished before the step. A count that a release lowered and an autoscaler raised
again is left to releases/capacity-dipped. Containers of the cluster's own add-ons may restart,
since they do when the API is away.`,
	Remedy: "Plan for a rolling restart of these workloads, or hold it off with updateStrategy OnDelete. " +
		"Compare their revisions to see what the controller took for a change.",
	unit: "pods",
	check: func(q *pass) {
		steps := q.having(evidence.Census, evidence.Settled, evidence.API, evidence.Journal, evidence.Audit)
		for i := 1; i < len(steps); i++ {
			before, now := steps[i-1], steps[i]
			// Without these, a disturbance cannot be told from one that was asked for.
			blind := before.Gaps[evidence.API] + now.Gaps[evidence.API] + now.Gaps[evidence.Audit]
			if blind == "" && now.RestoredTo == 0 {
				podChangesBetween(q, before, now).find()
			}
		}
	},
}

// podChanges compares the pods of two neighbouring steps.
type podChanges struct {
	q           *pass
	before, now *evidence.Step
	// grown holds the owners that have gained a pod, which tells a replacement from a scaling down.
	grown map[*evidence.Object]bool
	// drained holds the names of the nodes that were cordoned at some time in the step.
	drained map[string]bool
}

func podChangesBetween(q *pass, before, now *evidence.Step) *podChanges {
	d := &podChanges{q: q, before: before, now: now, grown: map[*evidence.Object]bool{}, drained: now.Cordoned()}
	for _, object := range now.Objects {
		if object.Is("", "Pod") && q.view(before).WithUID(object.UID) == nil {
			for _, owner := range ownerChain(q.view(now), object)[1:] {
				d.grown[owner] = true
			}
		}
	}
	return d
}

func (d *podChanges) find() {
	replaced, restarted := map[*evidence.Object][]string{}, map[*evidence.Object][]string{}
	asked := map[evidence.ID]int{}
	for _, pod := range d.pods() {
		workload := d.workloadOf(pod)
		if workload == nil {
			continue
		}
		d.q.examined++
		switch current := d.q.view(d.now).WithUID(pod.UID); {
		case current == nil || !current.Deleting.IsZero() || current.Finished && keptUntilCollected(pod):
			// A StatefulSet's pods share names, so each request excuses one removal.
			asked[pod.ID]++
			if asked[pod.ID] > d.requested(pod) && d.nodeStays(pod) && (d.grown[workload] || current != nil && !d.respecified(workload)) {
				replaced[workload] = append(replaced[workload], pod.Name)
			}
		case current.Restarts > pod.Restarts && !d.drained[pod.Node] && d.q.createdIn(workload, d.now).Number > 1:
			restarted[workload] = append(restarted[workload], pod.Name)
		}
	}
	d.report(replaced, "replaced")
	d.report(restarted, "restarted")
}

func (d *podChanges) report(pods map[*evidence.Object][]string, how string) {
	for _, workload := range slices.SortedFunc(maps.Keys(pods), func(a, b *evidence.Object) int { return strings.Compare(a.Key, b.Key) }) {
		d.q.event(d.now.Number, workload.Reported(how+" "+list(slices.Compact(slices.Sorted(slices.Values(pods[workload]))))),
			"the pods of a %s were %s, though nobody changed its template or drained their nodes", workload.Kind, how)
	}
}

// pods returns those that ran before the step, and then those that both came and went in it.
func (d *podChanges) pods() []*evidence.Object {
	var pods []*evidence.Object
	for _, object := range d.before.Objects {
		if object.Is("", "Pod") && !object.Finished && object.Deleting.IsZero() && object.Node != "" {
			pods = append(pods, object)
		}
	}
	for i, change := range d.now.Changes {
		if change.Operation == evidence.Deleted && change.Object.Is("", "Pod") && change.Object.Node != "" &&
			d.q.view(d.before).WithUID(change.Object.UID) == nil {
			pod := d.now.Changes[i].Object
			pod.Resource = "pods"
			pods = append(pods, &pod)
		}
	}
	return pods
}

// workloadOf returns the workload to blame for a pod, or nil if there is none, or if its pods were due to be replaced.
func (d *podChanges) workloadOf(pod *evidence.Object) *evidence.Object {
	if pod.ControllerIndex() < 0 {
		return nil
	}
	var workload *evidence.Object
	owners := ownerChain(d.q.view(d.before), pod)[1:]
	for i, owner := range owners {
		current := d.q.view(d.now).WithUID(owner.UID)
		// A Deployment that keeps no history deletes the ReplicaSet together with the pods that it replaces.
		if current == nil && owner.Is("apps", "ReplicaSet") && i+1 < len(owners) && d.requested(owner) == 0 {
			continue
		}
		if current == nil || !current.Deleting.IsZero() || owner.Is("", "Node") || owner.Is("batch", "Job") ||
			d.changedSince(pod, current) ||
			slices.Contains(d.q.Steps[0].Rolling, owner.UID) || d.scaledBack(current) {
			return nil
		}
		if workload == nil || current.PodTemplate != "" {
			workload = current
		}
	}
	return workload
}

// scaledBack reports whether an autoscaler undid what a release did to a workload's count. That is releases/capacity-dipped.
func (d *podChanges) scaledBack(workload *evidence.Object) bool {
	requests := d.q.auditIndex(d.now).about(workload)
	written := slices.IndexFunc(requests, func(r evidence.Request) bool { return isStepsOwn(d.now, r) })
	return d.now.Installs && written >= 0 && slices.ContainsFunc(requests[written:], func(r evidence.Request) bool {
		return r.Subresource == "scale" && byController(r, "horizontal-pod-autoscaler")
	})
}

// changedSince reports whether an owner's template was changed in this step, or earlier in the pod's life.
// Two versions may spell one template differently, so a change counts only with a new generation.
func (d *podChanges) changedSince(pod, owner *evidence.Object) bool {
	var earlier *evidence.Object
	for _, step := range d.q.Steps[min(d.q.createdIn(pod, d.now).Number, d.before.Number)-1 : d.now.Number] {
		later := d.q.view(step).WithUID(owner.UID)
		if later == nil {
			continue
		}
		if earlier != nil && later.Generation != earlier.Generation && later.PodTemplate+later.Spec != earlier.PodTemplate+earlier.Spec {
			return true
		}
		earlier = later
	}
	return false
}

// requested counts the evictions and deletions of an object's name that the scenario's own steps made or called for.
func (d *podChanges) requested(object *evidence.Object) int {
	return len(slices.DeleteFunc(d.q.auditIndex(d.now).removals(object), func(r evidence.Request) bool {
		return !evictedOnPurpose(d.q, d.now, object, r) && r.Agent != evidence.HarnessAgent && !displacedOnPurpose(d.q, d.now, object, r)
	}))
}

func (d *podChanges) nodeStays(pod *evidence.Object) bool {
	return d.q.view(d.now).Named(evidence.ID{Kind: "Node", Name: pod.Node}) != nil
}

// respecified reports whether a workload's spec changed in the step, as it does when it is scaled down.
func (d *podChanges) respecified(workload *evidence.Object) bool {
	return workload.Generation != d.q.view(d.before).WithUID(workload.UID).Generation
}

// keptUntilCollected reports whether a pod is meant to run for ever, and its controller replaces it without deleting it
// when it fails. That is the fate of a pod which a new kubelet does not admit.
func keptUntilCollected(pod *evidence.Object) bool {
	kind := pod.Owners[pod.ControllerIndex()].Kind
	return kind == "ReplicaSet" || kind == "ReplicationController"
}
