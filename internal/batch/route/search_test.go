package route

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/run/steps"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/reports"
)

const twoReleases = `
apiVersion: switchback/v1
kind: Scenario
name: s
params: {chart: {chart: "oci://example.com/op"}}
cluster: {version: 1.33}
steps:
  - release: {name: base, version: v1, helm: $chart}
  - release: {name: op, version: a, helm: $chart}
  - apply: {fixture: workloads}
  - upgrade: {to: 1.34}
  - release: {name: op, version: b, helm: $chart}
  - release: {name: op, rollback: true}
  - release: {name: op, version: c, helm: $chart}
`

func planned(t *testing.T, s *scenario.Scenario) *plan.Plan {
	t.Helper()
	p, err := plan.Build(s, plan.Inputs{Title: steps.Title,
		Resolve: func(spec string) (clusters.Release, error) { return clusters.Release{Version: spec}, nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func search(t *testing.T, name string, versions ...string) (*Search, error) {
	t.Helper()
	loaded, err := scenario.LoadFS(fstest.MapFS{"s.yaml": {Data: []byte(twoReleases)}}, "s.yaml", scenario.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return New(planned(t, loaded[0]), name, versions)
}

func TestMistakes(t *testing.T) {
	for arguments, want := range map[string]string{
		"":         "choose one with --name",
		"bsae":     `no release "bsae" (try "base")`,
		"base":     "two versions or more",
		"op a":     "two versions or more",
		"op a d":   `no version "d" of op`,
		"op a b a": "listed twice",
	} {
		name, versions, _ := strings.Cut(arguments, " ")
		if _, err := search(t, name, strings.Fields(versions)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", arguments, err, want)
		}
	}
}

func TestWithoutEvidenceEveryWayBackIsTriedAloneAndNothingIsConcluded(t *testing.T) {
	s, err := search(t, "op")
	if err != nil {
		t.Fatal(err)
	}
	var rounds [][]string
	for runs := s.Next(); len(runs) > 0; runs = s.Next() {
		var names []string
		for _, run := range runs {
			names = append(names, run.Name)
		}
		rounds = append(rounds, names)
	}
	if diff := cmp.Diff([][]string{{"a → b → a", "a → c → a", "b → c → b"}, {"c → a"}, {"b → a", "c → b"}}, rounds); diff != "" {
		t.Errorf("rounds (-want +got):\n%s", diff)
	}

	var titles []string
	for _, step := range planned(t, s.runs[2].Scenario).Steps[1:] {
		titles = append(titles, step.Title)
	}
	diff := cmp.Diff([]string{"release base v1", "release op b", "apply fixture workloads", "release op c", "release op b"}, titles)
	if diff != "" {
		t.Errorf("steps (-want +got):\n%s", diff)
	}

	route := s.Report(".")
	if route.Conclusive || len(route.RequiredStops)+len(route.OneWay)+len(route.Unreachable) > 0 ||
		len(route.Hops) != 6 || route.Hops[0].Safe != reports.Unknown {
		t.Errorf("the route is %+v", route)
	}
}
