package scenario_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/fixture"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

func TestShippedScenariosPlan(t *testing.T) {
	all, err := scenario.Shipped(scenario.Options{Fixtures: fixture.Names(), Rules: rules.Names()})
	if err != nil || len(all) == 0 {
		t.Fatalf("got %d scenarios and %v", len(all), err)
	}
	resolve := func(spec string) (clusters.Release, error) { return clusters.Release{Version: spec}, nil }
	for _, s := range all {
		_, err := plan.Build(s, plan.Inputs{Resolve: resolve})
		if err != nil || s.Description == "" {
			t.Errorf("%s: description %q, error %v", s.Name, s.Description, err)
		}
		again, err := scenario.Find(s.Origin.Reference, scenario.Options{Variant: s.Origin.Variant})
		if err != nil || len(again) != 1 || again[0].Name != s.Name {
			t.Errorf("%s: its reference finds %d scenarios and %v", s.Name, len(again), err)
		}
	}
}

func TestFindAll(t *testing.T) {
	const start = "apiVersion: switchback/v1\nkind: Scenario\ncluster: {version: 1.33}\nsteps: []\n"
	t.Chdir(t.TempDir())
	for path, text := range map[string]string{
		"mine/a.yaml":        start + "name: a\nparams: {size: 1}",
		"mine/deep/b.yml":    start + "name: b\nvariants: {one: {}, two: {}}",
		"mine/app.yaml":      "apiVersion: v1\nkind: Pod",
		"mine/template.yaml": "{{ if .x }}\na: b\n{{ end }}",
		"upgrade/a.yaml":     start + "name: a",
		"broken/c.yaml":      start + "name: c\n\tlabels: {}",
		"broken/d.yaml":      start + "name: d\nlables: {}",
		"none/app.yaml":      "kind: Pod",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct {
		args    string
		options scenario.Options
		want    string
	}{
		{args: "upgrade", want: "upgrade"},
		{args: "./upgrade", want: "upgrade/a.yaml"},
		{args: "mine", want: "mine/a.yaml mine/deep/b.yml:one mine/deep/b.yml:two"},
		{args: "mine/a.yaml downgrade ./mine/a.yaml downgrade", want: "mine/a.yaml downgrade"},
		{"mine", scenario.Options{Variant: "two"}, "mine/deep/b.yml:two"},
		{"upgrade mine/a.yaml", scenario.Options{Set: map[string]string{"size": "2"}}, "upgrade mine/a.yaml:size=2"},
		{"mine", scenario.Options{Set: map[string]string{"sise": "2"}}, `no scenario in mine has a param "sise" (try "size")`},
		{"mine", scenario.Options{Variant: "on"}, `no scenario in mine has a variant "on" (try "one")`},
		{args: "mine ./upgrade", want: `mine/a.yaml and upgrade/a.yaml are both named "a": rename one`},
		{args: "none", want: `there is no scenario in or below none: none of its YAML or JSON files has "kind: Scenario"`},
		{args: "mine/app.yaml", want: `mine/app.yaml is not a scenario: one starts with "apiVersion: switchback/v1" and "kind: Scenario"`},
		{args: "downgrde gone.yaml broken", want: `no shipped scenario, file or folder is named "downgrde" (try "downgrade")
read scenario gone.yaml: no such file or directory
broken/c.yaml:6: the line is indented with a tab: use spaces
broken/d.yaml:6: unknown key "lables" (try "labels")`},
	} {
		found, err := scenario.FindAll(strings.Fields(test.args), test.options)
		var got []string
		for _, s := range found {
			text := strings.TrimSuffix(s.Origin.Reference+":"+s.Origin.Variant, ":")
			for name, value := range s.Origin.Overrides {
				text += ":" + name + "=" + value
			}
			got = append(got, text)
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if got := strings.Join(got, " "); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.args, got, test.want)
		}
	}
}

// A family label puts a scenario in the default matrix, which must run on a machine without containers.
func TestOnlyTheSixFamiliesAreInTheDefaultMatrix(t *testing.T) {
	shipped, err := scenario.Shipped(scenario.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, sc := range shipped {
		if sc.Labels["family"] != "" {
			names = append(names, sc.Name)
		}
	}
	slices.Sort(names)
	want := []string{"api-changes", "downgrade", "gc-migration", "ha-partial-rollback", "node-group-replacement", "upgrade"}
	if names = slices.Compact(names); !slices.Equal(names, want) {
		t.Errorf("these have a family: %v; want %v", names, want)
	}
}
