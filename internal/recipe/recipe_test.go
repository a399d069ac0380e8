package recipe

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/catalog"
	"github.com/switchback-k8s/switchback/internal/plan"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/secrets"
	"github.com/switchback-k8s/switchback/reports"
)

const (
	header    = "apiVersion: switchback/v1\nkind: Scenario\nname: s\nparams: {to: 1.34.3, word: x, file: a.yaml}\ncluster: {version: 1.33}\nsteps:\n"
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	secret    = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {k: hunter2}\n"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, files map[string]string) {
	t.Helper()
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
}

func record(sc *scenario.Scenario, kind reports.KindSetup) *reports.Recipe {
	return must(Of(must(plan.Build(sc, plan.Inputs{Resolve: func(spec string) (clusters.Release, error) {
		if filepath.IsAbs(spec) {
			return clusters.Release{Version: "1.35.0-dev", Dir: spec}, nil
		}
		return clusters.Release{Version: spec + map[string]string{"1.33": ".4"}[spec]}, nil
	}})), kind))
}

func TestNoSecretIsStoredAndNothingElseIsWithheld(t *testing.T) {
	for name, c := range map[string]struct {
		steps string
		files map[string]string
		set   map[string]string
		// want lists the inputs, and marks those that are withheld.
		want string
	}{
		"manifests": {
			steps: "- apply: {files: [app, ../shared.yaml]}",
			files: map[string]string{"s/app/a.yaml": configMap, "s/app/b.yaml": secret, "s/app/notes.txt": "hunter2", "shared.yaml": configMap},
			want:  "s/app/a.yaml s/app/b.yaml! s/s.yaml shared.yaml",
		},
		"a Secret in place": {steps: "- apply: {objects: [{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {k: hunter2}}]}", want: "s.yaml!"},
		"a Secret from a param": {
			steps: "- apply: {objects: [{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {k: $word}}]}",
			set:   map[string]string{"word": "hunter2", "to": "1.34.0"}, want: "s.yaml!",
		},
		"a chart": {
			steps: "- release: {name: a, version: v1, helm: {chart: chart, values: {replicas: 2}}}",
			files: map[string]string{"s/chart/Chart.yaml": "name: a", "s/chart/templates/a.yaml": configMap},
			want:  "chart/Chart.yaml chart/templates/a.yaml s.yaml",
		},
		"a chart with a Secret": {
			steps: "- release: {name: a, version: v1, helm: {chart: chart, values: {k: hunter2}}}",
			files: map[string]string{"s/chart/values.yaml": "j: hunter2", "s/chart/templates/a.yaml": "kind: Secret\ndata: {{ .Values }}"},
			want:  "chart/templates/a.yaml! chart/values.yaml! s.yaml!",
		},
		"a kustomization and its base": {
			steps: "- release: {name: a, version: v1, kustomize: overlay}",
			files: map[string]string{"s/overlay/kustomization.yaml": "resources: [../base]", "s/base/kustomization.yaml": "resources:\n- a.yaml", "s/base/a.yaml": configMap},
			want:  "base/a.yaml base/kustomization.yaml overlay/kustomization.yaml s.yaml",
		},
		"what a command names": {
			steps: "- exec: {command: [sh, -c, './run --in=login a.yaml . ..; kubectl config view']}",
			files: map[string]string{"s/run": "#!/bin/sh", "s/login": "hunter2", "s/a.yaml": configMap, "s/config/unnamed": "hunter2"},
			want:  "a.yaml login! run s.yaml",
		},
	} {
		t.Chdir(t.TempDir())
		write(t, c.files)
		write(t, map[string]string{"s/s.yaml": header + c.steps})
		r := record(must(scenario.Load("s/s.yaml", scenario.Options{Set: c.set}))[0], reports.KindSetup{})
		var got []string
		for _, input := range r.Inputs {
			got = append(got, input.Path+map[bool]string{true: "!"}[input.Withheld != ""])
		}
		if stored := string(must(json.Marshal(r))); strings.Join(got, " ") != c.want || strings.Contains(stored, "hunter2") || r.Params["to"] != c.set["to"] {
			t.Errorf("%s: got %s, want %s; the recipe is %s", name, got, c.want, stored)
		}
	}
}

func TestAKitLoadsTheSameScenarioElsewhere(t *testing.T) {
	author := t.TempDir()
	t.Chdir(author)
	write(t, map[string]string{
		"s/s.yaml":      header + fmt.Sprintf("- apply: {files: [$file, secret.yaml, %q]}\n- upgrade: {to: $to}\n", author+"/far/b.yaml"),
		"s/secret.yaml": secret, "given.yaml": configMap, "far/b.yaml": strings.Replace(configMap, "name: a", "name: b", 1), "kind.yaml": "nodes: []",
	})
	original := must(scenario.Load("s/s.yaml", scenario.Options{Set: map[string]string{"file": "given.yaml", "to": "./build"}}))[0]
	r := record(original, reports.KindSetup{Config: "kind.yaml", Images: []string{"app:dev"}})
	if got := fmt.Sprint(r.Resolved, r.Builds); got != "map[1.33:1.33.4] [1.35.0-dev]" {
		t.Errorf("the versions are %s", got)
	}

	t.Chdir(t.TempDir())
	if err := os.RemoveAll(author); err != nil {
		t.Fatal(err)
	}
	write(t, map[string]string{"renamed.yaml": secret, "stand-in/secret.yaml": strings.Replace(secret, "hunter2", "other", 1), "unrelated": ""})
	for offer, differences := range map[string]int{"renamed.yaml": 0, "stand-in": 1} {
		kit := must(Unpack(r, t.TempDir()))
		if err := kit.Supply("unrelated"); err == nil || len(kit.Missing()) != 1 {
			t.Fatalf("an unrelated file gave %v, and %v are missing", err, kit.Missing())
		}
		if err := kit.Supply(offer); err != nil || len(kit.Missing()) > 0 || len(kit.Differences) != differences {
			t.Fatalf("%s gave %v, with %v missing and the differences %v", offer, err, kit.Missing(), kit.Differences)
		}
		if diff := cmp.Diff(original.Steps[0].Apply.Objects, must(kit.Load("", scenario.Options{})).Steps[0].Apply.Objects); (diff == "") != (differences == 0) {
			t.Errorf("with %s, the objects differ by %q", offer, diff)
		}
		if setup := kit.Kind(); string(must(os.ReadFile(setup.Config))) != "nodes: []" || setup.Images[0] != "app:dev" {
			t.Errorf("kind's set-up is %+v", setup)
		}
	}
}

func TestWhatTurnsOutToHoldASecretIsWithheldAfterAll(t *testing.T) {
	r := &reports.Recipe{
		Params: map[string]string{"word": "hunter2", "user": "admin"},
		Inputs: []reports.Input{{Path: "a.sh", Text: "login admin hunter2"}, {Path: "b.sh", Text: "login admin"}},
	}
	var known secrets.Hider
	known.LearnValue("hunter2")
	known.LearnValue("admin")
	Withhold(r, &known)
	if stored := string(must(json.Marshal(r))); strings.Contains(stored, "hunter2") || strings.Count(stored, "admin") != 2 {
		t.Errorf("the recipe is %s", stored)
	}
}

func TestAKitReadsNoFileOfTheReadersMachine(t *testing.T) {
	own := filepath.Join(t.TempDir(), "own.yaml")
	write(t, map[string]string{own: configMap})
	r := &reports.Recipe{Scenario: "s.yaml", Inputs: []reports.Input{{Path: "s.yaml", Text: header + fmt.Sprintf("- apply: {files: [%q]}", own)}}}
	if _, err := must(Unpack(r, t.TempDir())).Load("", scenario.Options{}); err == nil || !strings.Contains(err.Error(), "none of its inputs") {
		t.Errorf("got %v", err)
	}
}

func TestEveryShippedScenarioUnpacksWhole(t *testing.T) {
	for _, sc := range must(catalog.List(scenario.Options{})) {
		kit := must(Unpack(record(sc, reports.KindSetup{}), t.TempDir()))
		if again, err := kit.Load(sc.Origin.Variant, scenario.Options{}); err != nil || len(kit.Missing()) > 0 || !cmp.Equal(again.Steps, sc.Steps) {
			t.Errorf("%s: %v, with %v missing", sc.Name, err, kit.Missing())
		}
	}
}

func TestPowers(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, map[string]string{"chart/Chart.yaml": "", "s.yaml": header + `
- apply: {objects: [{apiVersion: a/v1, kind: Hook, metadata: {name: a}, webhooks: [{clientConfig: {url: "https://hook.test"}}]}]}
- exec: {command: [sh, -c, 'echo "a b"']}
- upgrade: {extraArgs: {apiserver: {audit-log-path: /x}}}
- release:
    {name: a, version: v1, helm: {chart: chart}, versionProbe: {command: [probe]}, controller: {command: [run], args: [-v], env: {A: b}}}
`})
	want := []string{
		"step 2: the apiserver calls https://hook.test", `step 3: sh -c 'echo "a b"'`, "step 4: apiserver gets --audit-log-path=/x",
		"step 5: probe", "step 5: run -v", "step 5: its controller gets A=b", "step 5: helm upgrade --install a chart",
	}
	if diff := cmp.Diff(want, Powers(must(scenario.Load("s.yaml", scenario.Options{}))[0], "local", reports.KindSetup{})); diff != "" {
		t.Error(diff)
	}
	if got := Powers(must(catalog.Find("upgrade", scenario.Options{}))[0], "local", reports.KindSetup{}); got != nil {
		t.Errorf("a path that stays in its cluster has %q", got)
	}
}
