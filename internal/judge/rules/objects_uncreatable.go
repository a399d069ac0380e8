package rules

import (
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var objectsUncreatable = Rule{
	Name: "objects/uncreatable", Severity: reports.Warning, edition: evidence.WithOutlook,
	Headline: "objects cannot be created again",
	Summary:  "an object lives on, but its manifest would be refused or lose fields if it were created anew",
	Doc: `An apiserver lets an existing object keep what it would refuse in a new one. That shows only in a restore, a new cluster or a
GitOps re-sync. So each wanted manifest is created in a dry run, through every member, and the answer is searched for its fields. A custom
object without a manifest stands in for one, and in a copy of a snapshot so does each object without an owner.
An object or a release that the twin refuses counts too.

Colliding with the object itself, by its name, node port or quota, is no refusal. A manifest that could never be created, such as a
partial one, is not reported. One that cannot be applied either is left to objects/unwritable, and a field that the live object has lost
to objects/field-lost. A twin lacks what commands and snapshots made, so after those only its refusals of invalid content count.`,
	Remedy: "Nothing breaks until the object is restored from a backup, synced to a new cluster, or deleted and applied again. " +
		"Correct its manifest now, in the field that is named.",
	unit: "manifests",
	check: func(q *pass) {
		const message = subject + " could not be created again, as in a restore or a re-sync"
		reported, wanted := map[evidence.ID]bool{}, wantedIndex{}
		q.follow(evidence.DryRuns, func(s *evidence.Step) evidence.Answers { return s.Creations }, func(o onset) {
			now := wanted.at(o.step)[evidence.IDOf(o.Object)]
			if o.Cause == evidence.Dropped && len(now.Missing) == 0 && !o.born {
				q.reportOnset(o, subject+" would silently lose fields if created again, as in a restore or a re-sync")
			} else if o.Cause == evidence.Refused && (now.DryRun == nil || now.DryRun.Refusal == "" || now.DryRun.Malformed) && !o.born {
				q.reportOnset(o, message).remedy = remedyFor(o.Words)
			}
			reported[evidence.IDOf(o.Object)] = o.Cause == evidence.Refused && o.step.Number == len(q.Steps)
		})
		if q.Twin == nil {
			return
		}
		end := q.Steps[len(q.Steps)-1]
		partial := q.Snapshot != nil || slices.ContainsFunc(q.Steps, func(step *evidence.Step) bool { return step.Opaque })
		for _, problem := range q.Twin.Refused {
			if !reported[evidence.IDOf(problem.Object)] && (!partial || problem.Cause == evidence.Invalid) {
				problem.Detail = string(problem.Words)
				seen := q.event(end.Number, problem.Object, "a fresh install of the final state refuses %s, so a restore into one would",
					subject)
				seen.since = lastUnderTest(q)
			}
		}
		if release := q.Twin.RefusedRelease; release != nil && !partial {
			seen := q.event(end.Number, noObject, "release %s can be upgraded to its last version, but that cannot be installed afresh",
				release.Name)
			last := lastInstall(q, release.Name, end)
			if uninstalls(last) {
				last = lastInstall(q, release.Name, q.Steps[last.Number-2])
			}
			seen.since, seen.output, seen.source = last.Number, release.Words, fromRelease(release.Name)
			seen.remedy = "Make this version work in an empty cluster. It depends on something that only an earlier one made."
		}
	},
}

func lastUnderTest(q *pass) int {
	for _, step := range slices.Backward(q.Steps) {
		if step.Reconfigures() {
			return step.Number
		}
	}
	return len(q.Steps)
}

// wantedIndex finds the wanted objects of steps by identity.
type wantedIndex map[int]map[evidence.ID]evidence.Wanted

func (x wantedIndex) at(step *evidence.Step) map[evidence.ID]evidence.Wanted {
	if x[step.Number] == nil {
		x[step.Number] = map[evidence.ID]evidence.Wanted{}
		for _, wanted := range step.Wanted {
			x[step.Number][evidence.IDOf(wanted.Object)] = wanted
		}
	}
	return x[step.Number]
}
