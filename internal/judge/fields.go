package judge

import (
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

// comparisonCheck is the name under which a result says how far its comparisons of APIs got. It is no rule, since it has no findings.
const comparisonCheck = "api/compared"

// addFields puts into a result the coverage of fields, and the comparisons of APIs with their check.
func addFields(result *reports.Result, run *evidence.Run) {
	check := reports.Check{Rule: comparisonCheck, Status: reports.Checked, Unit: "objects"}
	for _, step := range run.Steps {
		for _, seen := range step.FieldCoverage {
			c := reports.FieldCoverage{Version: seen.Version, Step: step.Number, Fields: seen.Fields}
			c.Covered = seen.Fields - len(seen.Missing)
			for _, m := range seen.Missing {
				c.Missing = append(c.Missing, reports.MissingField{Kind: m.Kind, Path: m.Path, Reason: m.Reason, Words: string(m.Words)})
			}
			result.FieldCoverage = append(result.FieldCoverage, c)
		}
		if seen := step.Comparison; seen != nil {
			result.APIChanges = append(result.APIChanges, reports.APIComparison{
				Step: step.Number, From: seen.From, To: seen.To, Tried: seen.Tried, Stored: seen.Stored,
				Conditions: Conditions(seen.Differences),
			})
			check.Examined += seen.Tried
			gaps := seen.Gaps
			if seen.Tried == 0 && len(seen.Differences) == 0 {
				gaps = append(slices.Clone(gaps), "no object was tried on both versions")
			}
			for _, gap := range gaps {
				check.Status, check.Missing = reports.Unchecked, append(check.Missing, fmt.Sprintf("step %d: %s", step.Number, gap))
			}
		}
	}
	if len(result.APIChanges) > 0 {
		result.Checks = append(result.Checks, check)
	}
}

// Conditions words what a comparison saw. Kinds whose templates fare alike are named together.
func Conditions(differences []evidence.Difference) []reports.Condition {
	conditions := []reports.Condition{}
	for _, d := range differences {
		c := reports.Condition{
			Direction: d.Direction, APIVersion: d.APIVersion, Kind: d.Kind, Path: d.Path, AlsoAt: d.AlsoAt, Values: d.Values,
			Effects: d.Effects(), Object: d.Object,
		}
		for _, template := range d.Templates {
			types := template.Types()
			i := slices.IndexFunc(c.Templates, func(t reports.TemplateEffects) bool { return slices.Equal(t.Effects, types) })
			if i < 0 {
				i, c.Templates = len(c.Templates), append(c.Templates, reports.TemplateEffects{Effects: types})
			}
			c.Templates[i].Kinds = append(c.Templates[i].Kinds, template.Kind)
		}
		conditions = append(conditions, c)
	}
	return conditions
}
