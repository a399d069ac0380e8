package rules

import (
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var nodesDataLost = Rule{
	Name: "nodes/data-lost", Severity: reports.Error,
	Headline: "data or pods go with their node",
	Summary:  "data or a pod does not outlive its node",
	Doc: `For a rollNodes step, the rule lists what is on the old nodes alone. A mounted PersistentVolume that lies on one node's disk is an
error. A pod that no controller would make again is a warning.

Only its owner knows whether an emptyDir or a hostPath holds more than a cache, so those are notes. They are warnings if the pod asks not
to be evicted, by safe-to-evict: "false" or karpenter.sh/do-not-disrupt. Left out are the pods of DaemonSets, volumes in memory, at /tmp or
mounted only to be read, and what the cluster autoscaler's safe-to-evict annotations call safe.`,
	Remedy:  "Move the data to a volume that other nodes can attach, or copy it off before the node goes.",
	edition: evidence.WithControllers,
	unit:    "steps",
	check: func(q *pass) {
		q.eachRollout(func(step int, rollout *evidence.Rollout) {
			for _, loss := range rollout.Losses {
				switch loss.Kind {
				case evidence.LostVolume:
					q.event(step, loss.Object, "the volume of %s lies on one node, and goes with it", subject)
				case evidence.LostPod:
					seen := q.event(step, loss.Object, "no controller makes %s again after a drain", subject)
					seen.severity, seen.remedy = reports.Warning, "Run it from a Deployment, a StatefulSet or a Job, or delete it."
				case evidence.LostEmptyDir, evidence.LostHostPath:
					seen := q.event(step, loss.Object, "what %s keeps in %s volumes is lost when its pods move", subject, loss.Kind)
					seen.severity, seen.remedy = reports.Note, "Give it a PersistentVolumeClaim, unless it can do without those files."
					if loss.Marked {
						seen.message, seen.severity = seen.message+", though they ask not to be evicted", reports.Warning
					}
				}
			}
		})
	},
}
