package render

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/switchback-k8s/switchback/reports"
)

// The steps of a round trip are numbered so.
const (
	atUp   = 3
	atBack = 4
)

// trip is a run from 1.1.0 that takes the given steps after two that set it up. A title that ends in ! is refused.
func trip(name string, titles []string, findings ...reports.Finding) *reports.Result {
	r := &reports.Result{Verdict: reports.Pass, Conclusive: true, Findings: findings, Run: reports.Run{
		Scenario: name, Backend: "local", Versions: []string{"1.1.0"}, Simulated: []string{"kubelets"}, Started: time.Unix(0, 1).UTC(),
		Command: "switchback run " + name + " --from 1.1 --to 1.2", WithinSkew: true, UpstreamSupported: true,
		Recipe: &reports.Recipe{Resolved: map[string]string{"1.1": "1.1.0", "1.2": "1.2.0"}},
	}}
	next := reports.Done
	for i, title := range append([]string{"start 1.1.0", "apply fixture workloads"}, titles...) {
		step := reports.Step{Number: i + 1, Title: strings.TrimSuffix(title, "!"), Outcome: next}
		if step.Title != title {
			step.Outcome, next = reports.Refused, reports.NotRun
		}
		if _, to, moves := strings.Cut(step.Title, " to "); moves {
			r.Versions, r.UpstreamSupported = append(r.Versions, to), r.UpstreamSupported && to != "1.1.0"
		}
		r.Steps = append(r.Steps, step)
	}
	verdicts := map[reports.Severity]reports.Verdict{reports.Error: reports.Fail, reports.Warning: reports.Warn}
	for _, f := range findings {
		if verdicts[f.Severity].WorseThan(r.Verdict) {
			r.Verdict = verdicts[f.Severity]
		}
	}
	return r
}

var (
	up        = []string{"upgrade to 1.2.0"}
	upAndBack = []string{"upgrade to 1.2.0", "downgrade to 1.1.0"}
	refusedUp = []string{"upgrade to 1.2.0!", "downgrade to 1.1.0"}
	noWay     = []string{"upgrade to 1.2.0", "downgrade to 1.1.0!"}
)

func finding(rule string, severity reports.Severity, step int, kinds ...string) reports.Finding {
	f := reports.Finding{
		Rule: rule, Severity: severity, Origin: reports.FromScenario, Step: step, LastStep: step,
		Message: fmt.Sprint("seen in ", kinds), Remedy: "Mend " + rule + ".",
	}
	f.Objects = mapSlice(kinds, func(kind string) reports.Object { return reports.Object{Kind: kind, Name: "one"} })
	return f
}

func with[T any](value T, change func(T)) T {
	change(value)
	return value
}

func refusal(step int, words string) reports.Finding {
	f := finding("health/step", reports.Error, step)
	f.Message, f.Output = "the tool failed", words
	return f
}

// serving says which apiservers ran after each step, with a space between two versions.
func serving(steps ...string) func(*reports.Result) {
	return func(r *reports.Result) {
		for i, versions := range steps {
			for v := range strings.FieldsSeq(versions) {
				r.Steps[i].Running = append(r.Steps[i].Running, reports.Running{Component: "apiserver", Version: v, Count: 1})
			}
		}
	}
}

func onKind(r *reports.Result) { r.Backend, r.Simulated = "kind", nil }

// siteOf has a cell from 1.1 to 1.2 for each result. One that never started stands for a cell that did not run.
func siteOf(notes []reports.PublisherNote, results ...*reports.Result) *Site {
	m := &reports.Matrix{Notes: notes}
	for _, r := range results {
		m.Cells = append(m.Cells, reports.Cell{
			Key:      reports.Key{Scenario: r.Scenario, Variant: r.Variant, Backend: r.Backend, From: "1.1", To: "1.2"},
			Versions: r.Versions, Verdict: r.Verdict, Conclusive: r.Conclusive, Started: r.Started, Simulated: r.Simulated,
			WithinSkew: r.WithinSkew, UpstreamSupported: r.UpstreamSupported, Folder: r.Scenario + "/" + r.Backend + r.Variant,
		})
	}
	return NewSite(m, results)
}

// everything joins all that a site writes.
func everything(t *testing.T, s *Site) string {
	t.Helper()
	var text strings.Builder
	err := errors.Join(s.Markdown(&text), s.Table(&text, Style{}))
	for _, page := range s.Pages() {
		err = errors.Join(err, page.Write(&text))
	}
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}
