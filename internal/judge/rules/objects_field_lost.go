package rules

import (
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

var objectsFieldLost = Rule{
	Name: "objects/field-lost", Severity: reports.Error,
	Headline: "objects lose fields",
	Summary:  "a wanted object's field is gone for good; a warning while this version only hides it",
	Doc: `Every field that the scenario applied, and that the server kept, is looked for after each step through every member. The
finding gives each missing field's path. A list's items are told apart as its schema says, by their keys or values, so one that has
only moved is not missing.

A version that does not know a field leaves it out of its answers, but the field stays in etcd until something writes the object.
While it does, the finding is a warning, and going forward again resolves it. Once it has left etcd, it is an error. A value that was
changed, not removed, is no finding.`,
	Remedy: "Apply the manifest again on a version that knows the field. " +
		"To avoid the loss, do not use new fields until you no longer need to go back.",
	unit: "applied fields",
	check: func(q *pass) {
		returned := returning(q)
		for _, step := range q.answered(evidence.Fields) {
			for _, wanted := range step.Wanted {
				q.examined += wanted.Fields
				var hidden, lost []string
				for _, field := range wanted.Missing {
					if field.Stored || returned[appliedField{wanted.UID, wanted.AppliedAt, field.Path}] > step.Number {
						hidden = append(hidden, field.Path)
					} else {
						lost = append(lost, field.Path)
					}
				}
				seen := violation{step: step.Number, lasting: true, object: wanted.Object}
				if len(lost) > 0 {
					seen.message, seen.object.Detail = "applied fields are gone for good", list(lost)
					q.report(seen)
				}
				if len(hidden) > 0 {
					seen.message, seen.object.Detail = "applied fields are hidden, and the next write will drop them", list(hidden)
					seen.severity = reports.Warning
					seen.remedy = "Let nothing write these objects until a version that knows the fields runs again."
					q.report(seen)
				}
			}
		}
	},
}

// appliedField is one field of one object, as one step applied it.
type appliedField struct {
	uid       string
	appliedAt int
	path      string
}

// returning finds the missing fields that a later step shows again, though nobody applied them. Those were only hidden.
// It maps each to the step that shows it.
func returning(q *pass) map[appliedField]int {
	returned, missing := map[appliedField]int{}, map[string][]appliedField{}
	for _, step := range q.Steps {
		// A restore or a command may well put back what was really lost.
		if step.RestoredTo > 0 {
			clear(missing)
		}
		for _, wanted := range step.Wanted {
			if wanted.Fields == 0 {
				continue
			}
			var now []appliedField
			for _, field := range wanted.Missing {
				now = append(now, appliedField{wanted.UID, wanted.AppliedAt, field.Path})
			}
			for _, field := range missing[wanted.UID] {
				if field.appliedAt == wanted.AppliedAt && !step.Opaque && !slices.Contains(now, field) {
					returned[field] = step.Number
				}
			}
			missing[wanted.UID] = now
		}
	}
	return returned
}
