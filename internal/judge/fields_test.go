package judge

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/reports"
)

func TestComparisonsGiveConditionsAndNeverFindings(t *testing.T) {
	dropped := evidence.Reception{Dropped: []string{"spec.x"}}
	difference := evidence.Difference{Kind: "Pod", Path: "spec.x", Reception: dropped, Templates: []evidence.Template{
		{Kind: "Deployment", Reception: dropped}, {Kind: "Job"}, {Kind: "StatefulSet", Reception: dropped},
	}}
	for name, c := range map[string]struct {
		comparison evidence.Comparison
		conditions []reports.Condition
		status     reports.CheckStatus
	}{
		"a difference": {evidence.Comparison{Tried: 9, Differences: []evidence.Difference{difference}}, []reports.Condition{{
			Kind: "Pod", Path: "spec.x", Effects: []reports.Effect{{Type: reports.DroppedOnCreate, Path: "spec.x"}},
			Templates: []reports.TemplateEffects{
				{Kinds: []string{"Deployment", "StatefulSet"}, Effects: []reports.EffectType{reports.DroppedOnCreate}},
				{Kinds: []string{"Job"}, Effects: []reports.EffectType{}},
			},
		}}, reports.Checked},
		"none":          {evidence.Comparison{Tried: 9}, []reports.Condition{}, reports.Checked},
		"a gap":         {evidence.Comparison{Tried: 9, Gaps: []evidence.Quote{"no Pod"}}, []reports.Condition{}, reports.Unchecked},
		"nothing tried": {evidence.Comparison{}, []reports.Condition{}, reports.Unchecked},
	} {
		result := &reports.Result{}
		addFields(result, &evidence.Run{Steps: []*evidence.Step{{Comparison: &c.comparison}}})
		if diff := cmp.Diff(c.conditions, result.APIChanges[0].Conditions); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if len(result.Findings) > 0 || result.Checks[0].Status != c.status {
			t.Errorf("%s: %v, %v", name, result.Findings, result.Checks)
		}
	}
}

func TestARunWithoutAComparisonHasNoCheckOfOne(t *testing.T) {
	result := &reports.Result{}
	coverage := evidence.FieldCoverage{Fields: 10, Missing: []evidence.MissingField{{Kind: "Pod"}}}
	addFields(result, &evidence.Run{Steps: []*evidence.Step{{FieldCoverage: []evidence.FieldCoverage{coverage}}}})
	if len(result.Checks) > 0 || result.FieldCoverage[0].Covered != 9 {
		t.Errorf("%+v", result)
	}
}
