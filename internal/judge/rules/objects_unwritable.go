package rules

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var objectsUnwritable = Rule{
	Name: "objects/unwritable", Severity: reports.Error,
	Summary: "an update to an existing wanted object is refused; a warning when only its API version is no longer served",
	Doc: `What could be applied before a version change should be accepted after it. So before and after each one, every wanted object's
latest manifest is applied again, as a server-side dry run, through every member. A manifest that was refused before the change as
well gives only a note. The rule also fires when a step's own update to a wanted object is refused, and when a rewrite step is refused
for any object.

A manifest whose kind is still served, but not in its API version, gives a warning. A manifest that is refused only for a field that
this version hides is left to objects/field-lost.`,
	Remedy: "Change the manifest so that it is accepted, keeping any live value that cannot change; or migrate the object first.",
	unit:   "updates",
	check: func(q *pass) {
		// blamed holds, by UID, the objects that a move has made unwritable.
		blamed := map[string]bool{}
		for _, step := range q.observed() {
			if refusal := step.Refusal; refusal != nil && refusal.Update {
				q.examined++
				q.event(step.Number, *refusal.Object, "%s", refusal.Message).output = refusal.Words
			}
			checkRewrite(q, step)
			if step.Moves && q.has(step, evidence.Census, evidence.API, evidence.DryRuns) {
				checkDryRuns(q, step, blamed)
			}
		}
	},
}

func checkDryRuns(q *pass, step *evidence.Step, blamed map[string]bool) {
	previous := q.Steps[max(0, step.Number-2)]
	before := map[string]evidence.DryRun{}
	for _, wanted := range previous.Wanted {
		if wanted.DryRun != nil {
			before[wanted.UID] = *wanted.DryRun
		}
	}
	for _, wanted := range step.Wanted {
		now := wanted.DryRun
		if now == nil {
			continue
		}
		q.examined++
		was, tried := before[wanted.UID]
		seen := violation{step: step.Number, lasting: true, object: wanted.Object}
		switch {
		case len(wanted.Missing) > 0 && now.Undeclared:
			continue
		case now.Refusal != "" && was.Refusal != "" && !blamed[wanted.UID]:
			seen.message = fmt.Sprintf("server-side apply refused the manifest of a %s even before this step, so the step's "+
				"effect on it is unknown", wanted.Kind)
			seen.severity, seen.object.Detail = reports.Note, string(now.Refusal)
		case now.Refusal != "" && !tried && previous.Gaps[evidence.DryRuns] != "":
			q.addGap(step.Number, "%s is refused, and could not be tried before this step: %s", wanted.Object,
				previous.Gaps[evidence.DryRuns])
			continue
		case now.Refusal != "":
			seen.message, seen.object.Detail = fmt.Sprintf("the applied manifest of a %s is now refused", wanted.Kind), string(now.Refusal)
			blamed[wanted.UID] = true
		case now.VersionUnserved:
			seen.message = fmt.Sprintf("manifests name %s in %s, which is no longer served", wanted.Kind, wanted.APIVersion)
			seen.severity, seen.remedy = reports.Warning, "Change the manifests to an API version that both releases serve, if "+
				"there is one."
			seen.since = q.firstHeld(step, func(v *evidence.View) bool {
				return v.WithUID(wanted.UID) != nil && !servedByAll(v, wanted.Object)
			}).Number
		default:
			delete(blamed, wanted.UID)
			continue
		}
		q.report(seen)
	}
}

func servedByAll(view *evidence.View, object reports.Object) bool {
	gvk := schema.FromAPIVersionAndKind(object.APIVersion, object.Kind)
	return !slices.ContainsFunc(view.Serving(gvk.Group, gvk.Kind), func(r *evidence.Resource) bool {
		return !slices.Contains(r.Versions, gvk.Version)
	})
}

func checkRewrite(q *pass, step *evidence.Step) {
	if step.Rewrite == nil {
		return
	}
	q.examined += step.Rewrite.Tried
	neverWritable := map[evidence.ID]bool{}
	if first := q.Steps[0]; first != step && first.Rewrite != nil {
		for _, object := range first.Rewrite.Refused {
			neverWritable[evidence.IDOf(object)] = true
		}
	}
	for _, object := range step.Rewrite.Refused {
		if !neverWritable[evidence.IDOf(object)] {
			seen := q.event(step.Number, object, "a %s is refused even an update that changes nothing", object.Kind)
			seen.remedy = "Correct the fields named, on a version that still accepts the object."
		}
	}
}
