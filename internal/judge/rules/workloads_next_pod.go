package rules

import (
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var workloadsNextPod = Rule{
	Name: "workloads/next-pod", Severity: reports.Error, Blocks: true, edition: evidence.WithOutlook,
	Headline: "a workload's next pod breaks",
	Summary:  "a workload's next pod will be refused, will not start, or will silently lack a field",
	Doc: `Running pods hide a broken template until the first drain. So after every step, one pod from each Deployment, StatefulSet,
DaemonSet, ReplicaSet, ReplicationController, CronJob and unfinished Job is created in a dry run, as its controller, through every
member. It is an error if the pod is refused, if it lacks a field that its template has or had, or if a Secret, ConfigMap, key or claim
that it needs has gone or lacks the key.

While the template stays the same, the pod is also compared with the one before. It is a warning if admission no longer adds something,
such as a sidecar or a pull secret, or if an upgrade alters a value. What is inside an added container is not compared, and neither are
the defaults of two versions.

A full quota is no refusal for a workload that has all its pods, since a replacement gets the room of the old one. A workload that is
short of pods already is left to workloads/unavailable.`,
	Remedy: "The running pods hide this until one is evicted, crashes or is scaled up. Beforehand, change the pod template " +
		"so that it is admitted, or loosen the policy that is quoted.",
	unit: "pod templates",
	check: func(q *pass) {
		type workloadAt struct {
			step int
			id   evidence.ID
		}
		short := map[workloadAt]bool{}
		other := newPass(q.Run, workloadsUnavailable)
		workloadsUnavailable.check(other)
		for _, v := range other.violations {
			short[workloadAt{v.step, evidence.IDOf(v.object)}] = true
		}
		q.follow(evidence.NextPods, func(s *evidence.Step) evidence.Answers { return s.NextPods }, func(o onset) {
			switch o.Cause {
			case evidence.Refused:
				if !short[workloadAt{o.step.Number, evidence.IDOf(o.Object)}] {
					q.reportOnset(o, "the next pod of "+subject+" will be refused")
				}
			case evidence.Unmet:
				q.reportOnset(o, "the next pod of "+subject+" will not start, because something that it needs is missing").remedy =
					"Put back what is named, or change the pod template so that it does not need it."
			case evidence.Dropped:
				q.reportOnset(o, "the next pod of "+subject+" will silently run without fields of its template").remedy =
					"Turn on the feature gate of these fields on this version, or make sure that the workload is safe without them."
			case evidence.NotAdded:
				if q.mustPreserve(o.first) {
					seen := q.reportOnset(o, "the next pod of "+subject+" will lack what admission has so far added")
					seen.severity, seen.remedy = reports.Warning, "Restore the webhook, "+
						"LimitRange or ServiceAccount setting that added it, "+
						"or write it into the pod template."
				}
			case evidence.Altered:
				if q.upgrades(o.step) {
					o.first = o.step
					seen := q.reportOnset(o,
						"the next pod of "+subject+" will get other values than its last, though its template is the same")
					seen.severity, seen.lasting = reports.Warning, false
					seen.remedy = "Check that the workload suits the new values, or pin the old ones in the pod template."
				}
			default:
			}
		})
	},
}
