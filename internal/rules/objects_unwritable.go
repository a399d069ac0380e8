package rules

import (
	"fmt"
	"strings"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var objectsUnwritable = Rule{
	Name: "objects/unwritable", Severity: reports.Error,
	Summary: "an update to an existing wanted object is refused; a warning when only its API version is no longer served",
	Doc: `What could be applied before a version change should be accepted after it. So after each one, every wanted object's latest manifest is applied again, as a dry run, through every member. The rule also fires when a step's own update to a wanted object is refused, and when a rewrite step is refused for any object.

A manifest whose kind is still served, but not in its API version, gives a warning. A manifest that is refused only for a field that this version hides is left to objects/field-lost.`,
	Remedy: "Change the manifest so that it is accepted, keeping any live value that cannot change; or migrate the object first.",
	unit:   "updates",
	check: func(q *inquiry) {
		for _, step := range q.observed() {
			if refusal := step.Refusal; refusal != nil && refusal.Update {
				q.examined++
				q.see(sighting{step: step.Number, object: *refusal.Object, message: refusal.Message, output: refusal.Words})
			}
			checkRewrite(q, step)
			if step.Moves && q.has(step, evidence.Census, evidence.API, evidence.DryRuns) {
				for _, wanted := range step.Wanted {
					checkDryRun(q, step, wanted)
				}
			}
		}
	},
}

func checkDryRun(q *inquiry, step *evidence.Step, wanted evidence.Wanted) {
	if wanted.DryRun == nil {
		return
	}
	q.examined++
	seen, refusal := sighting{step: step.Number, lasting: true, object: wanted.Object}, wanted.DryRun.Refusal
	switch {
	case len(wanted.Missing) > 0 && strings.Contains(refusal, "not declared in schema"):
	case refusal != "":
		seen.message, seen.object.Detail = fmt.Sprintf("the applied manifest of a %s is now refused", wanted.Kind), refusal
		q.see(seen)
	case wanted.DryRun.VersionUnserved:
		seen.message = fmt.Sprintf("manifests name %s in %s, which is no longer served", wanted.Kind, wanted.APIVersion)
		seen.severity, seen.remedy = reports.Warning, "Change the manifests to an API version that both releases serve, if there is one."
		q.see(seen)
	}
}

func checkRewrite(q *inquiry, step *evidence.Step) {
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
			q.see(sighting{
				step: step.Number, object: object, message: fmt.Sprintf("a %s is refused even an update that changes nothing", object.Kind),
				remedy: "Correct the fields named, on a version that still accepts the object.",
			})
		}
	}
}
