package rules

import (
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var objectsDrifted = Rule{
	Name: "objects/drifted", Severity: reports.Warning, edition: evidence.WithOutlook,
	Headline: "objects differ from a fresh install",
	Summary:  "an upgraded object does not have the content that a fresh install would give it",
	Doc: `After a release's step, each of its manifests is created or applied in a dry run, and so is each custom object whose CRD has
changed. The rule fires for a field whose outcome is different from before, while the live object still has the earlier one. So values
that are allocated, random or written by others never count. If only descriptions, labels and annotations lag behind, it gives a note.
A CRD that an upgrade adds to a chart's crds folder, and that Helm therefore never installs, counts too.

What an operator made has no manifest. At the end of the path, each object that a custom resource controls is compared with its
counterpart in the twin, for missing fields and for images.`,
	Remedy: "The release's tool did not bring these fields up to date. Apply the manifest yourself, or change the tool so that it does.",
	unit:   "objects",
	check: func(q *pass) {
		q.follow(evidence.DryRuns, func(s *evidence.Step) evidence.Answers { return s.Drift }, func(o onset) {
			matters := slices.DeleteFunc(slices.Clone(o.Fields), cosmetic)
			if len(matters) > 0 {
				o.Fields = matters
			}
			seen := q.reportOnset(o, subject+" is not as a fresh install would make it, because the upgrade left fields as they were")
			switch o.Cause {
			case evidence.HelmCRD:
				seen.message = subject + " is still as an earlier chart made it, because Helm does not upgrade or roll back crds/"
				seen.remedy = "Until it is updated, the apiserver validates and prunes by the old schema. Beforehand, " +
					"run: " + applyCRDs
			case evidence.NotInstalled:
				seen.message = subject + " is in the chart and not in the cluster, because Helm does not upgrade crds/"
				seen.remedy = "Whatever uses it fails until it is installed. Beforehand, run: " + applyCRDs
				return
			case evidence.OldDefault:
				seen.message = subject + " keeps a default that its CRD has changed, so the same manifest now gives another object"
				seen.remedy = "State the value in the manifest, so that a restore or a new cluster behaves as this one does."
			default:
			}
			if len(matters) == 0 {
				seen.severity, seen.message = reports.Note, seen.message+"; only descriptions, labels and annotations differ"
			}
		})
		if q.Twin == nil {
			return
		}
		end := q.Steps[len(q.Steps)-1]
		q.examined += q.Twin.Drift.Asked
		for _, problem := range q.Twin.Drift.Problems {
			problem.Detail = few(problem.Fields)
			seen := q.event(end.Number, problem.Object, "the operator has not brought %s up to what it makes in a fresh install", subject)
			seen.since = lastUnderTest(q)
			seen.remedy = "Make the operator update what its earlier versions made, or delete the object so that it is made anew."
		}
	},
}

// applyCRDs does without helm show crds, since Helm 3 prints nothing between one file and the next.
const applyCRDs = "kubectl apply --server-side --force-conflicts --recursive -f CHART/crds, and the same for each subchart " +
	"(helm pull --untar gives the folder; a release's applyCRDs, or --apply-crds, does all that here)"

func cosmetic(path string) bool {
	return strings.HasPrefix(path, "metadata") ||
		strings.HasSuffix(path, ".description") && !strings.HasSuffix(path, ".properties.description") &&
			strings.Contains(path, "openAPIV3Schema")
}
