package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var releasesCapacityDipped = Rule{
	Name: "releases/capacity-dipped", Severity: reports.Warning, edition: evidence.WithOutlook,
	Headline: "capacity dips",
	Summary:  "during an upgrade a workload had fewer Ready pods than its strategy allows, or was replaced outright",
	Doc: `Every write to a pod is replayed, so no dip is too short to be seen. During a release's upgrade or rollback, a workload may lose
what its update strategy allows, from the count that it had. A lower count is asked for only if the manifest's spec.replicas has changed
to it, or the spec of the custom resource that controls the workload has changed. So the rule
fires when dropping that field, or applying it again, undoes the work of an autoscaler.

It also fires when a workload behind a Service is deleted and a new one takes its place, since the old pods then stop whether or not the
new ones are Ready. A tool that has waited for them is exempt. A workload that stays short is left to workloads/unavailable.`,
	Remedy: "Do not let the upgrade reset spec.replicas. Keep the field at the live count for this release, and take it out of the " +
		"manifest only once another manager owns it.",
	unit: "workloads",
	check: func(q *pass) {
		wanted := wantedIndex{}
		q.transitions(func(before, step *evidence.Step) {
			if !step.Installs || !q.upgrades(step) || !step.Replayable(before) {
				return
			}
			checkReplaced(q, before, step)
			lows := step.Readiness(before)
			for _, was := range before.Objects {
				low, now := lows[was.UID], q.view(step).WithUID(was.UID)
				if low == nil || goneOrTerminating(now) || now.Replicas == nil || was.Replicas == nil ||
					now.Replicas.Ready < now.Replicas.Wanted {
					continue
				}
				q.examined++
				count := min(int64(low.Before), was.Replicas.Wanted)
				stated, earlier := wanted.at(step)[was.ID].Stated.Replicas, wanted.at(q.previousInstall(step))[was.ID].Stated.Replicas
				if stated != nil && (earlier == nil || *earlier != *stated) {
					count = min(count, *stated)
				} else if ownerRespecified(q, before, step, was) {
					count = min(count, now.Replicas.Wanted)
				}
				if int64(low.Lowest) < count-now.Replicas.MayLose {
					detail := fmt.Sprintf("from %d Ready to %d, and %d in the end", low.Before, low.Lowest, now.Replicas.Ready)
					seen := q.event(step.Number, now.Reported(detail), "%s lost more pods at once than its update strategy allows", subject)
					seen.output = q.warningsAbout(step, now)
				}
			}
		}, evidence.Journal, evidence.Audit)
	},
}

// checkReplaced finds the Services all of whose workloads were deleted in a step, and that new ones now serve.
func checkReplaced(q *pass, before, step *evidence.Step) {
	was, now := q.view(before), q.view(step)
	for _, service := range before.Objects {
		later := now.Named(service.ID)
		if service.Service == nil || later == nil || later.Service == nil || len(later.Service.Backends) == 0 {
			continue
		}
		old := workloadsBehind(was, service)
		stays := func(w *evidence.Object) bool { return !goneOrTerminating(now.WithUID(w.UID)) }
		existed := func(w *evidence.Object) bool { return was.WithUID(w.UID) != nil }
		if slices.ContainsFunc(old, stays) || slices.ContainsFunc(workloadsBehind(now, later), existed) {
			continue
		}
		for _, workload := range old {
			// Switchback itself replaces the pod of a controller that is given as an image.
			own := workload.Name == evidence.ControllerAccount(step.Release)
			if q.examined++; workload.Replicas != nil && !own && !waitedFor(q, step, workload, later.Service.Backends) {
				seen := q.event(step.Number, workload.Reported("behind "+service.String()),
					"%s was deleted and replaced, with no rolling update, so its Service is down until the new pods are Ready", subject)
				seen.remedy = "Keep the workload's name and selector. If they must change, run both side by side for one release, " +
					"or plan for the outage."
			}
		}
	}
}

// workloadsBehind returns the workloads that give a Service its endpoints, or the pods that have none.
func workloadsBehind(view *evidence.View, service *evidence.Object) (workloads []*evidence.Object) {
	for _, uid := range service.Service.Backends {
		workload := view.WithUID(uid)
		if workload != nil && workload.Is("apps", "ReplicaSet") && workload.Replicas == nil {
			workload = view.Controller(workload)
		}
		if workload != nil && !slices.Contains(workloads, workload) {
			workloads = append(workloads, workload)
		}
	}
	return workloads
}

// waitedFor reports whether a workload was deleted only once a pod of its successors was Ready, by a tool that may have waited for that.
// Helm and Switchback's own pruning do not, however soon a simulated pod starts.
func waitedFor(q *pass, step *evidence.Step, workload *evidence.Object, successors []string) bool {
	if slices.ContainsFunc(q.auditIndex(step).removals(workload), func(r evidence.Request) bool {
		return r.Agent == evidence.HarnessAgent || strings.HasPrefix(strings.ToLower(r.Agent), "helm")
	}) {
		return false
	}
	for _, change := range step.Changes {
		object := &change.Object
		if object.UID == workload.UID && (change.Operation == evidence.Deleted || !object.Deleting.IsZero()) {
			return false
		}
		if i := object.ControllerIndex(); object.Ready && i >= 0 && slices.Contains(successors, object.Owners[i].UID) {
			return true
		}
	}
	return false
}
