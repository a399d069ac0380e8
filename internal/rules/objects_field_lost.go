package rules

import (
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var objectsFieldLost = Rule{
	Name: "objects/field-lost", Severity: reports.Error,
	Summary: "a wanted object's field is gone for good; a warning while this version only hides it",
	Doc: `Every field that the scenario applied, and that the server kept, is looked for after each step through every member. The finding gives each missing field's path and value, or a digest for a Secret.

A version that does not know a field leaves it out of its answers, but the field stays in etcd until something writes the object. While it does, the finding is a warning, and going forward again resolves it. Once it has left etcd, it is an error. A value that was changed, not removed, is no finding.`,
	Remedy: "Apply the manifest again on a version that knows the field. To avoid the loss, do not use new fields until you no longer need to go back.",
	unit:   "applied fields",
	check: func(q *inquiry) {
		for _, step := range q.answered(evidence.Fields) {
			for _, wanted := range step.Wanted {
				q.examined += wanted.Fields
				var hidden, lost []string
				for _, field := range wanted.Missing {
					if field.Stored || returns(q, step, wanted, field) {
						hidden = append(hidden, field.Path+"="+field.Value)
					} else {
						lost = append(lost, field.Path+"="+field.Value)
					}
				}
				seen := sighting{step: step.Number, lasting: true, object: wanted.Object}
				if len(lost) > 0 {
					seen.message, seen.object.Detail = "applied fields are gone for good", some(lost)
					q.see(seen)
				}
				if len(hidden) > 0 {
					seen.message, seen.object.Detail = "applied fields are hidden, and the next write will drop them", some(hidden)
					seen.severity, seen.remedy = reports.Warning, "Let nothing write these objects until a version that knows the fields runs again."
					q.see(seen)
				}
			}
		}
	},
}

// returns reports whether a later step shows the field again, though nobody applied it. Then it was only hidden.
func returns(q *inquiry, step *evidence.Step, wanted evidence.Wanted, field evidence.Field) bool {
	for _, later := range q.Steps[step.Number:] {
		if later.RestoredTo > 0 {
			break
		}
		if slices.ContainsFunc(later.Wanted, func(w evidence.Wanted) bool {
			return w.UID == wanted.UID && w.AppliedAt == wanted.AppliedAt && w.Fields > 0 &&
				!slices.ContainsFunc(w.Missing, func(f evidence.Field) bool { return f.Path == field.Path })
		}) {
			return true
		}
	}
	return false
}
