package rules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var workloadsUnavailable = Rule{
	Name: "workloads/unavailable", Severity: reports.Error, Blocks: true,
	Headline: "workloads lose Ready pods",
	Summary:  "a workload that was Ready rests below its count",
	Doc: `The rule follows every Deployment, StatefulSet, DaemonSet, ReplicaSet and ReplicationController from the first step after which
it had a Ready pod. It fires when the cluster has come to rest with fewer of them Ready than before, and than the workload should
have, or when a workload that was whole is refused the pods that it lacks.

A refusal is confirmed by creating the next pod as its controller would, in a dry run, and is quoted. Any other missing pod is waited
for until the scheduler gives up on it, or until deadlines.settle.

Exempt are pods that the scenario's own objects preempted or its own taint drove out, and further replicas that find no node. Pods
that a drain or the removal of a node left with nowhere to go are left to nodes/stranded.`,
	Remedy: "Run kubectl describe on the workload and its pods, which shows what they wait for.",
	unit:   "workloads",
	check: func(q *pass) {
		records, displaced := map[evidence.ID]*readiness{}, shortfalls{}
		steps := q.answered(evidence.Settled)
		for i, step := range steps {
			maps.DeleteFunc(records, func(id evidence.ID, _ *readiness) bool { return q.view(step).Named(id) == nil })
			var drivenOut map[string]bool
			if i > 0 {
				displaced.follow(q.view(steps[i-1]), q.view(step), q.cordoned(step))
				drivenOut = workloadsDrivenOut(q, steps[i-1], step)
			}
			for _, workload := range step.Objects {
				if workload.Replicas == nil || !workload.Deleting.IsZero() {
					continue
				}
				q.examined++
				if records[workload.ID] == nil {
					records[workload.ID] = &readiness{}
				}
				shortage := workload.Replicas.Shortage
				unscheduled := shortage != nil && shortage.Cause == evidence.PodsUnscheduled
				switch short := records[workload.ID].fallsShort(workload.Replicas, unscheduled && drivenOut[workload.UID]); {
				case !short, unscheduled && displaced[workload.UID].missing > 0:
				case shortage == nil:
					q.addGap(step.Number, "%s lacked pods, and might yet have got them", workload.ID)
				default:
					q.report(shortageViolation(step, workload)).output = q.warningsAbout(step, workload)
				}
			}
		}
	},
}

// readiness is a workload's record.
type readiness struct {
	// owed is how many Ready pods it has had, and has been meant to keep ever since.
	owed     int64
	wasWhole bool
}

// fallsShort takes in one step. If the loss was asked for, the workload owes no more than it has.
func (r *readiness) fallsShort(now *evidence.Replicas, asked bool) bool {
	if r.owed = min(max(r.owed, now.Ready), now.Wanted); asked {
		r.owed = now.Ready
	}
	r.wasWhole = r.wasWhole || now.Wanted > 0 && now.Ready >= now.Wanted
	refused := now.Shortage != nil && now.Shortage.Cause == evidence.PodsRefused
	return now.Ready < r.owed || r.wasWhole && refused && now.Ready < now.Wanted
}

// workloadsDrivenOut returns, by UID, the owners of the pods that the scenario preempted or tainted away in a step.
func workloadsDrivenOut(q *pass, before, step *evidence.Step) map[string]bool {
	owners := map[string]bool{}
	for _, pod := range before.Objects {
		onPurpose := func(r evidence.Request) bool { return displacedOnPurpose(q, step, pod, r) }
		if pod.Is("", "Pod") && slices.ContainsFunc(q.auditIndex(step).removals(pod), onPurpose) {
			for _, owner := range ownerChain(q.view(before), pod) {
				owners[owner.UID] = true
			}
		}
	}
	return owners
}

func shortageViolation(step *evidence.Step, workload *evidence.Object) violation {
	replicas := workload.Replicas
	detail := fmt.Sprintf("%d of %d Ready", replicas.Ready, replicas.Wanted)
	if words := replicas.Shortage.Words; words != "" {
		detail += ": " + string(words)
	}
	seen := violation{step: step.Number, lasting: true, object: workload.Reported(detail)}
	switch replicas.Shortage.Cause {
	case evidence.PodsRefused:
		seen.message = "workloads that were Ready are short of pods, because new pods are refused"
		seen.remedy = "Beforehand, change the pod template so that it is admitted, or loosen the policy or quota that is quoted."
	case evidence.PodsUnscheduled:
		seen.message = "workloads that were Ready are short of pods, because new pods find no node"
		seen.remedy = "Beforehand, add a node that meets what the scheduler names, or change the pod template's requests " +
			"and constraints."
	default:
		seen.message = "workloads that were Ready are short of pods, because new pods did not become Ready"
	}
	return seen
}
