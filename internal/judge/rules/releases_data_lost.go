package rules

import (
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var releasesDataLost = Rule{
	Name: "releases/data-lost", Severity: reports.Error, edition: evidence.WithOutlook,
	Summary: "an upgrade or a rollback deleted a bound claim or its volume",
	Doc: `A release may drop any object from its manifests, but a bound PersistentVolumeClaim holds data that nothing brings back. The rule
fires when such a claim, or its volume, is gone or going after a step under test, whoever deleted it.

Exempt are uninstalls and delete steps, and the claims of a pod's ephemeral volumes. A claim that is still wanted is left to
objects/deleted.`,
	Remedy: "Keep the claim's name, or point the new version at the old claim. With Helm, annotate it helm.sh/resource-policy: keep " +
		"before this step. Set its volume's persistentVolumeReclaimPolicy to Retain first, and take a backup.",
	unit: "bound claims",
	check: func(q *pass) {
		wanted := wantedIndex{}
		q.transitions(func(before, step *evidence.Step) {
			was, now := q.view(before), q.view(step)
			for _, claim := range before.Objects {
				ephemeral := slices.ContainsFunc(claim.Owners, func(owner evidence.Owner) bool { return owner.Kind == "Pod" })
				if claim.Volume == "" || !claim.Deleting.IsZero() || ephemeral {
					continue
				}
				q.examined++
				volume := was.Named(evidence.ID{Kind: "PersistentVolume", Name: claim.Volume})
				volumeGone := !goneOrTerminating(volume) && goneOrTerminating(now.WithUID(volume.UID))
				claimGone := goneOrTerminating(now.WithUID(claim.UID))
				switch {
				case wanted.at(step)[claim.ID].UID == claim.UID && now.WithUID(claim.UID) == nil:
				case claimGone && volumeGone:
					q.event(step.Number, claim.Reported(deleter(q, step, claim)), "%s was deleted, and its volume and data with it", subject)
				case claimGone:
					q.event(step.Number, claim.Reported(deleter(q, step, claim)), "%s was deleted, so no new pod can have its data", subject)
				case volumeGone:
					q.event(step.Number, claim.Reported(deleter(q, step, volume)), "the volume of %s was deleted", subject)
				}
			}
		})
	},
}

// deleter says who deleted an object in a step, if the audit log does.
func deleter(q *pass, step *evidence.Step, object *evidence.Object) string {
	if removals := q.auditIndex(step).removals(object); len(removals) > 0 {
		return "by " + removals[0].Client()
	}
	return ""
}
