package render

import (
	"fmt"
	"testing"

	"github.com/switchback-k8s/switchback/reports"
)

func TestAdviceGoesByNamespaceWithTheWorstFirst(t *testing.T) {
	web := func(namespace string) reports.Object {
		return reports.Object{Kind: "Service", Namespace: namespace, Name: "web"}
	}
	r := &reports.Result{Steps: []reports.Step{{Title: "upgrade"}, {Title: "downgrade"}}, Findings: []reports.Finding{
		{Rule: "storage/stale", Severity: reports.Note, Step: 1, Remedy: "Ignore.", Objects: []reports.Object{web("c")}},
		{Rule: "nodes/data-lost", Severity: reports.Note, Step: 1, Remedy: "Look.", Objects: []reports.Object{web("a")}},
		{Rule: "x/warning", Severity: reports.Warning, Step: 2, Remedy: "Spread.", Objects: []reports.Object{web("a"), web("b")}},
		{Rule: "x/error", Severity: reports.Error, Step: 1, Message: "clients call it", Remedy: "Move."},
	}}
	if got := advice(r, inFull); got != nil {
		t.Errorf("a run that is of no real cluster gives %v", got)
	}
	r.Snapshot = &reports.Snapshot{}
	const spread = "Service web: Spread. (warning x/warning, on the way back)"
	const want = "[{The whole cluster [clients call it: Move. (error x/error)]} {Namespace a [" + spread +
		" Service web: Look. (note nodes/data-lost)]} {Namespace b [" + spread + "]}]"
	if got := fmt.Sprint(advice(r, inFull)); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAdviceNamesTheFieldThatWasRefused(t *testing.T) {
	for detail, want := range map[string]string{
		`Service "web" is invalid: spec.trafficDistribution: Unsupported value`:    "Service web (spec.trafficDistribution)",
		`Service "web" is invalid: [spec.ports[0].name: Required value, spec.x: ]`: "Service web (spec.ports[0].name)",
		`Service "web" is invalid: <nil>: Invalid value`:                           "Service web",
		"3 pods on general-1": "Service web",
	} {
		if got := withField(reports.Object{Kind: "Service", Name: "web", Detail: detail}); got != want {
			t.Errorf("%s: got %s", detail, got)
		}
	}
}

func TestAdviceIsHeadedByTheMoveAhead(t *testing.T) {
	up, down := reports.Step{Title: "upgrade to 1.2.0"}, reports.Step{Title: "downgrade to 1.1.0"}
	for _, test := range []struct {
		steps []reports.Step
		want  string
	}{{[]reports.Step{up, down}, "Before you upgrade"}, {[]reports.Step{down}, "Before you go back"}, {nil, "Before you upgrade"}} {
		if got := adviceHeading(&reports.Result{Steps: test.steps}); got != test.want {
			t.Errorf("%v: got %s", test.steps, got)
		}
	}
}
