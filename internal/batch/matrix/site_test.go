package matrix

import (
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/internal/run/steps"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/reports"
)

// The site tells directions and rollback points by the titles of steps, so it must keep up with those that plans give.
func TestTheSiteUnderstandsTheShippedPlans(t *testing.T) {
	definition := &Definition{Group: Group{Versions: []string{"1.33.4", "1.34.3"}}}
	entries, err := definition.Expand(scenario.Options{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	m, results := &reports.Matrix{}, []*reports.Result{}
	resolve := func(spec string) (clusters.Release, error) { return clusters.Release{Version: spec}, nil }
	for _, entry := range entries {
		p, err := plan.Build(entry.Loaded, plan.Inputs{Resolve: resolve, Title: steps.Title})
		if err != nil {
			t.Fatal(err)
		}
		r := &reports.Result{Run: reports.Run{
			Scenario: entry.Scenario, Variant: entry.Variant, Backend: entry.Backend, Versions: p.Versions(), Started: tonight,
		}}
		for i, step := range p.Steps {
			r.Steps = append(r.Steps, reports.Step{Number: i + 1, Title: step.Title, Outcome: reports.Done})
		}
		results = append(results, r)
		m.Cells = append(m.Cells, reports.Cell{
			Key: entry.Key, Versions: r.Versions, Verdict: reports.Pass, Conclusive: true, Started: tonight,
		})
	}
	var text strings.Builder
	if err := render.NewSite(m, results).Markdown(&text); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"upgrading to 1.34.3 went through in all 9 runs", "going back to 1.33.4 went through in all 6 runs",
		"| 1 of 3 | an old one | **pass**", "| 1 of 3 | a new one | **pass**", "| 2 of 3 | an old one | **pass**",
		"| 2 of 3 | a new one | **pass**", "| 3 of 3 | a new one | **pass**",
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("the site lacks %q:\n%s", want, &text)
		}
	}
}
