package rules

import (
	"slices"

	"github.com/switchback-k8s/switchback/internal/base/phrase"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var releasesDataLost = Rule{
	Name: "releases/data-lost", Severity: reports.Error, edition: evidence.WithOutlook,
	Headline: "volumes are deleted or left unused",
	Summary:  "an upgrade or a rollback deleted a bound claim or its volume; a warning if the new pods leave one unused",
	Doc: `A release may drop any object from its manifests, but a bound PersistentVolumeClaim holds data that nothing brings back. The rule
fires when such a claim, or its volume, is gone or going after a step under test, whoever deleted it. It gives a warning when the claim
stays and no pod mounts it any more, though its workload runs on or a new, empty claim is mounted instead, as after a renaming.

Exempt are uninstalls and delete steps, and the claims of a pod's ephemeral volumes. A claim that is still wanted is left to
objects/deleted.`,
	Remedy: "Keep the claim's name, or point the new version at the old claim. With Helm, annotate it helm.sh/resource-policy: keep " +
		"beforehand. Set its volume's persistentVolumeReclaimPolicy to Retain first, and take a backup.",
	unit: "bound claims",
	check: func(q *pass) {
		wanted := wantedIndex{}
		q.transitions(func(before, step *evidence.Step) {
			was, now := q.view(before), q.view(step)
			mountedBefore, mounted := mountedClaims(before), mountedClaims(step)
			// empty holds, by namespace, the new claims that pods mount.
			empty := map[string][]string{}
			for _, claim := range step.Objects {
				if mounted[claim.ID] != nil && was.Named(claim.ID) == nil && was.Named(volumeOf(claim)) == nil {
					empty[claim.Namespace] = append(empty[claim.Namespace], claim.Name)
				}
			}
			for _, claim := range before.Objects {
				ephemeral := slices.ContainsFunc(claim.Owners, func(owner evidence.Owner) bool { return owner.Kind == "Pod" })
				if claim.Volume == "" || !claim.Deleting.IsZero() || ephemeral {
					continue
				}
				q.examined++
				volume := was.Named(volumeOf(claim))
				volumeGone := !goneOrTerminating(volume) && goneOrTerminating(now.WithUID(volume.UID))
				claimGone := goneOrTerminating(now.WithUID(claim.UID))
				switch {
				case wanted.at(step)[claim.ID].UID == claim.UID && now.WithUID(claim.UID) == nil:
				case claimGone && volumeGone:
					q.event(step.Number, claim.Reported(deleter(q, step, claim)), "%s was deleted, and its volume and data with it",
						subject)
				case claimGone:
					q.event(step.Number, claim.Reported(deleter(q, step, claim)), "%s was deleted, so no new pod can have its data",
						subject)
				case volumeGone:
					q.event(step.Number, claim.Reported(deleter(q, step, volume)), "the volume of %s was deleted", subject)
				case mountedBefore[claim.ID] != nil && mounted[claim.ID] == nil &&
					carriesOn(was.Workload(mountedBefore[claim.ID]), now, len(empty[claim.Namespace]) > 0):
					seen := q.event(step.Number, claim.Reported(phrase.Optional("new: ", few(empty[claim.Namespace]))),
						"%s holds the data, but the new pods start without it", subject)
					seen.severity = reports.Warning
					seen.remedy = "Keep the claim in the pod template, and the names of a StatefulSet and its claim templates; " +
						"or move the volume to the new claim before the pods start."
				}
			}
		})
	},
}

func volumeOf(claim *evidence.Object) evidence.ID {
	return evidence.ID{Kind: "PersistentVolume", Name: claim.Volume}
}

// mountedClaims gives, for each claim that an unfinished pod mounts, one such pod.
func mountedClaims(step *evidence.Step) map[evidence.ID]*evidence.Object {
	mounted := map[evidence.ID]*evidence.Object{}
	for _, pod := range step.Objects {
		for _, id := range pod.References {
			if id.Is("", "PersistentVolumeClaim") && pod.Deleting.IsZero() {
				mounted[id] = pod
			}
		}
	}
	return mounted
}

// carriesOn reports whether a workload runs on with as many pods as before, or if it is gone, whether it has a successor.
func carriesOn(workload *evidence.Object, now *evidence.View, successor bool) bool {
	if workload == nil || now.WithUID(workload.UID) == nil {
		return successor && (workload == nil || workload.Replicas != nil)
	}
	later := now.WithUID(workload.UID).Replicas
	return later != nil && workload.Replicas != nil && later.Ready >= workload.Replicas.Wanted
}

// deleter says who deleted an object in a step, if the audit log does.
func deleter(q *pass, step *evidence.Step, object *evidence.Object) string {
	if removals := q.auditIndex(step).removals(object); len(removals) > 0 {
		return "by " + removals[0].Client()
	}
	return ""
}
