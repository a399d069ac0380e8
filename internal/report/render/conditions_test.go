package render

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/internal/testing/golden"
	"github.com/switchback-k8s/switchback/reports"
)

func someConditions() []reports.Condition {
	object := json.RawMessage(`{"kind": "Pod", "spec": {"note": "<b>"}}`)
	dropped := []reports.EffectType{reports.DroppedOnCreate}
	return []reports.Condition{
		{Direction: reports.Up, Kind: "Job", Path: "spec.mode", Object: object, Effects: []reports.Effect{
			{Type: reports.DefaultChanged, Path: "spec.mode", Is: json.RawMessage("{\n  \"a\": 1\n}")},
		}},
		{
			Direction: reports.Back, Kind: "Pod", Path: "spec.note", AlsoAt: []string{"spec.init.note"}, Object: object,
			Effects: []reports.Effect{{Type: reports.DroppedOnCreate}},
			Templates: []reports.TemplateEffects{
				{Kinds: []string{"Deployment", "Job"}, Effects: dropped}, {Kinds: []string{"StatefulSet"}},
				{Kinds: []string{"CronJob"}, Effects: append(dropped, reports.LostOnUpdate)},
			},
		},
		{
			Direction: reports.Back, Kind: "Service", Path: "spec.way", Object: object,
			Values: []json.RawMessage{[]byte(`"Near"`), []byte("null"), []byte(`"` + strings.Repeat("a", 64) + `"`)},
			Effects: []reports.Effect{
				{Type: reports.RefusedOnCreate, Words: "unsupported"}, {Type: reports.Unwritable, Words: "unsupported"},
			},
		},
		{Direction: reports.Back, APIVersion: "a.k8s.io/v1", Kind: "Class", Effects: []reports.Effect{{Type: reports.Unserved}}},
	}
}

func TestConditionsStandApartInEveryReport(t *testing.T) {
	r := &reports.Result{
		Verdict: reports.Pass, Conclusive: true, Run: reports.Run{Scenario: "api-changes", Versions: []string{"1.1.0", "1.2.0"}},
		APIChanges: []reports.APIComparison{{From: "1.1.0", To: "1.2.0", Tried: 40, Stored: 20, Conditions: someConditions()}},
		FieldCoverage: []reports.FieldCoverage{{
			Version: "1.2.0", Step: 2, Fields: 10, Covered: 9,
			Missing: []reports.MissingField{{Kind: "Pod", Path: "spec.x", Reason: reports.NotKept}},
		}},
	}
	cell := reports.Cell{Key: reports.Key{Scenario: r.Scenario}, Verdict: r.Verdict, Conclusive: true, Conditions: someConditions()}
	cell.Started = cell.Started.AddDate(2000, 0, 0)
	cell.From, cell.To = "1.1", "1.2"
	site := NewSite(&reports.Matrix{Cells: []reports.Cell{cell}}, nil)
	var summary, report, page, table, matrixPage, wayBack strings.Builder
	if err := errors.Join(Summary(&summary, r, "dir", Style{}), Report(&report, r), RunPage(&page, r, Place{}),
		site.Table(&table, Style{}), site.Markdown(&matrixPage), site.Pages()[1].Write(&wayBack)); err != nil {
		t.Fatal(err)
	}
	golden.Check(t, "testdata/conditions.txt", summary.String()+"\n"+table.String())
	for _, text := range []string{report.String(), page.String(), matrixPage.String(), wayBack.String()} {
		if _, apart, _ := strings.Cut(text, conditionsHeading); !strings.Contains(apart, "Service spec.way") {
			t.Errorf("the conditions are not under their heading in\n%s", text)
		}
	}
	for _, text := range []string{report.String(), page.String()} {
		if !strings.Contains(text, "kind: Pod") || !strings.Contains(text, "Pod spec.x") {
			t.Errorf("the smallest object or the missing field is not in\n%s", text)
		}
	}
	if strings.Contains(page.String(), "<b>") {
		t.Error("an object's text is not escaped")
	}
}

func TestGatePage(t *testing.T) {
	lost := reports.GateProblem{Kind: "Deployment", Field: "Pod spec.note", At: "on 1.1.0"}
	lost.Effect.Type = reports.LostOnUpdate
	idle, open := reports.GateTrial{Verdict: reports.NotExercised}, reports.GateTrial{Verdict: reports.Inconclusive}
	table := &reports.GateTable{Version: "1.2.0", Previous: "1.1.0", Gates: []reports.Gate{
		{
			Name: "Notes", Stage: "beta", Default: true, AlsoOff: []string{"LongNotes"}, Conditions: someConditions(),
			Toggle:    reports.GateTrial{Verdict: reports.Pass, Objects: 4, Unserved: 1},
			RoundTrip: reports.GateTrial{Verdict: reports.Fail, Objects: 4, Problems: []reports.GateProblem{lost}},
		},
		{Name: "Quiet", Stage: "alpha", Toggle: idle, RoundTrip: idle},
		{Name: "Stuck", Stage: "alpha", Toggle: open, RoundTrip: open, Reason: "with the gate off, apiserver 1 exited"},
	}}
	var text strings.Builder
	if err := GatePage(&text, table); err != nil {
		t.Fatal(err)
	}
	for _, gate := range table.Gates[1:] {
		text.WriteString("\n" + GateParagraph(table, gate) + "\n")
	}
	golden.Check(t, "testdata/gates.md", text.String())
}
