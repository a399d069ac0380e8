package rules

import (
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var orphansNode = Rule{
	Name: "orphans/node", Severity: reports.Warning,
	Headline: "a removed node leaves objects behind",
	Summary:  "leftovers of a removed node",
	Doc: `At the end of the path the rule looks for what still belongs to a node that was removed on the way: pods bound to it, volumes
that only it could reach, and its VolumeAttachments, ResourceSlices, CSINode and Lease.

The pod garbage collector takes up to a minute to act, so a pod counts only after that and deadlines.deletion. What the node owned is
left to orphans/owner, and what is being deleted to orphans/finalizer.`,
	Remedy: "Delete the pods and attachments. " +
		"Delete a PersistentVolume only once its data is copied or given up; next time, move it before removing the node.",
	unit: "objects tied to a node",
	check: func(q *pass) {
		end := q.end()
		if end == nil {
			return
		}
		for _, object := range end.Objects {
			if object.Node == "" {
				continue
			}
			q.examined++
			gone := func(v *evidence.View) bool { return v.Node(object.Node) == nil }
			existed := slices.ContainsFunc(q.Steps, func(step *evidence.Step) bool { return !gone(q.view(step)) })
			owned := slices.ContainsFunc(object.Owners, func(owner evidence.Owner) bool { return owner.Kind == "Node" })
			switch {
			case !existed || !gone(q.view(end)) || owned || !object.Deleting.IsZero():
			case object.Is("", "Pod") && !object.Abandoned:
				q.addGap(end.Number, "the pod garbage collector might yet have removed %s", object.ID)
			default:
				seen := q.event(end.Number, object.Reported("of node "+object.Node),
					"these objects still belong to nodes that were removed")
				seen.since = q.firstHeld(end, gone).Number
			}
		}
	},
}
