package recipe

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/reports"
)

func TestWithheldFilesAreFoundOrGiven(t *testing.T) {
	text := header + "- apply: {files: [v1, v2, secret.yaml]}"
	authors := func(folder string, edits ...string) map[string]string {
		files := map[string]string{
			folder + "s.yaml": text, folder + "secret.yaml": secret,
			folder + "v1/a.yaml": configMap, folder + "v1/b.yaml": configMap + "# v1",
			folder + "v2/a.yaml": configMap, folder + "v2/b.yaml": configMap + "# v2",
		}
		for i := 0; i < len(edits); i += 2 {
			if files[edits[i]] = edits[i+1]; edits[i+1] == "" {
				delete(files, edits[i])
			}
		}
		return files
	}
	t.Chdir(t.TempDir())
	write(t, authors(""))
	r := record(load("s.yaml", nil), false)

	const reason = " (the run had no --embed-inputs)"
	for name, c := range map[string]struct {
		files            map[string]string
		sources          []string
		missing, differs string
	}{
		"in the working directory":       {files: authors("")},
		"deep below it":                  {files: authors("ci/tests/")},
		"where the command had them":     {files: authors("../my tests/")},
		"deep in a folder that is given": {files: authors("../far/tests/"), sources: []string{"../far"}},
		"given under another name":       {files: authors("", "secret.yaml", "", "other.yaml", secret), sources: []string{"other.yaml"}},
		"nowhere": {
			files:   authors("../far/"),
			missing: strings.Join([]string{"s.yaml", "secret.yaml", "v1/a.yaml, v1/b.yaml", "v2/a.yaml, v2/b.yaml"}, reason+"; ") + reason,
		},
		"changed, so not taken unasked": {
			files:   authors("", "v2/b.yaml", secret),
			missing: "v2/a.yaml, v2/b.yaml (changed since the run; --input v2 takes it as it is)",
		},
		"changed, and given": {
			files: authors("", "v2/b.yaml", secret), sources: []string{"v2"},
			differs: "what was given for v2/a.yaml, v2/b.yaml is not what was recorded",
		},
		"a stand-in goes before the original": {
			files: authors("", "../mine/secret.yaml", configMap), sources: []string{"../mine"},
			differs: "what was given for secret.yaml is not what was recorded",
		},
		"a stand-in for one file of a folder": {
			files: authors("", "../v2/b.yaml", "# edited"), sources: []string{"../v2/b.yaml"},
			differs: "what was given for v2/a.yaml, v2/b.yaml is not what was recorded",
		},
	} {
		t.Run(name, func(t *testing.T) {
			here := filepath.Join(t.TempDir(), "here")
			write(t, map[string]string{here + "/unrelated": ""})
			t.Chdir(here)
			write(t, c.files)
			w := must(Unpack(r, t.TempDir()))
			if err := w.Supply("unrelated"); err == nil {
				t.Error("an unrelated file was accepted")
			}
			if err := errors.Join(w.Supply(c.sources...), w.Find("switchback run '../my tests/s.yaml' --backend local")); err != nil {
				t.Fatal(err)
			}
			if got := strings.Join(w.Missing(), "; "); got != c.missing {
				t.Fatalf("missing are %q, want %q", got, c.missing)
			}
			if got := strings.Join(w.Differences(), "; "); c.missing == "" && got != c.differs {
				t.Errorf("the differences are %q, want %q", got, c.differs)
			}
		})
	}
}

func TestAKitLoadsTheSameScenario(t *testing.T) {
	for _, embed := range []bool{false, true} {
		far := filepath.Join(t.TempDir(), "b.yaml")
		t.Chdir(t.TempDir())
		write(t, map[string]string{
			"s/s.yaml":      header + fmt.Sprintf("- apply: {files: [$file, secret.yaml, %q]}\n- upgrade: {to: $to}\n", far),
			"s/secret.yaml": secret, "given.yaml": configMap,
			far: strings.Replace(configMap, "name: a", "name: b", 1), "kind.yaml": "nodes: []",
		})
		original := load("s/s.yaml", map[string]string{"file": "given.yaml", "to": "./build"})
		r := must(Of(original, reports.KindSetup{Config: "kind.yaml", Images: []string{"app:dev"}}, embed))
		if got := fmt.Sprint(r.Resolved, r.Builds); got != "map[1.33:1.33.4] [1.35.0-dev]" {
			t.Errorf("the versions are %s", got)
		}
		w := must(Unpack(r, t.TempDir()))
		if (w.Missing() == nil) != embed {
			t.Errorf("with embed=%t, %v are missing", embed, w.Missing())
		}
		if err := w.Find("switchback run s/s.yaml"); err != nil || w.Missing() != nil || w.Differences() != nil {
			t.Fatalf("got %v, with %v missing and the differences %v", err, w.Missing(), w.Differences())
		}
		t.Chdir(t.TempDir())
		diff := cmp.Diff(original.Scenario.Steps[0].Apply.Objects, must(w.Load("", scenario.Options{})).Steps[0].Apply.Objects)
		if diff != "" {
			t.Error(diff)
		}
		if setup := w.Kind(); string(must(os.ReadFile(setup.Config))) != "nodes: []" || setup.Images[0] != "app:dev" {
			t.Errorf("kind's set-up is %+v", setup)
		}
	}
}

// The digests are as the first release wrote them.
func TestStoredDigestsStillMatch(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, map[string]string{"secret.yaml": secret})
	w := must(Unpack(&reports.Recipe{
		Scenario: "s.yaml", Fixtures: fixturesDigest(),
		WithheldParams: map[string]string{"word": "pbkdf2:f255d2fc371f6b4bccc6f4c8fad1070be7bb879ca68a8c5c01cc79f2b81b39e3"},
		Inputs: []reports.Input{{
			Path: "secret.yaml", Withheld: "it may hold a secret",
			Digest: "pbkdf2:4dcd407c2e6f7b721cf5f7d2f4bc63cd064fd00b0384862aedbaf6b80530941c",
		}},
	}, t.TempDir()))
	w.Set("word", "hunter2")
	if err := w.Find(""); err != nil || w.Missing() != nil || w.Differences() != nil {
		t.Errorf("got %v, with %v missing and the differences %v", err, w.Missing(), w.Differences())
	}
	if w.Set("word", "other"); len(w.Differences()) != 1 {
		t.Errorf("with another value, the differences are %v", w.Differences())
	}
}

func TestAKitReadsNoFileOfTheReadersMachine(t *testing.T) {
	own := filepath.Join(t.TempDir(), "own.yaml")
	write(t, map[string]string{own: configMap})
	r := &reports.Recipe{
		Scenario: "s.yaml", Inputs: []reports.Input{{Path: "s.yaml", Text: header + fmt.Sprintf("- apply: {files: [%q]}", own)}},
	}
	_, err := must(Unpack(r, t.TempDir())).Load("", scenario.Options{})
	if err == nil || !strings.Contains(err.Error(), "none of its inputs") {
		t.Errorf("got %v", err)
	}
}

func TestEveryShippedScenarioUnpacksWholeAndStaysShipped(t *testing.T) {
	for _, sc := range must(scenario.Shipped(scenario.Options{})) {
		r := record(planOf(sc), false)
		w := must(Unpack(r, t.TempDir()))
		again, err := w.Load(sc.Origin.Variant, scenario.Options{})
		if err != nil || len(w.Missing()) > 0 || !cmp.Equal(again.Steps, sc.Steps) {
			t.Fatalf("%s: %v, with %v missing", sc.Name, err, w.Missing())
		}
		if p := planOf(again); !cmp.Equal(record(p, false), r) || len(UserFiles(p, reports.KindSetup{})) > 0 {
			t.Errorf("%s: its copy counts as the user's: %s", sc.Name, listed(record(p, false)))
		}
	}
}

func TestHostAccess(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, map[string]string{"chart/Chart.yaml": "", "s.yaml": header + `
- apply: {objects: [{apiVersion: a/v1, kind: Hook, metadata: {name: a}, webhooks: [{clientConfig: {url: "https://hook.test/token"}}]}]}
- exec: {command: [sh, -c, 'echo "a b"', $word]}
- upgrade: {extraArgs: {apiserver: {audit-log-path: /x}}}
- release:
    {name: a, version: v1, helm: {chart: chart}, versionProbe: {command: [probe]}, controller: {command: [run], args: [-v], env: {A: b}}}
`})
	for embed, want := range map[bool][]string{
		true: {
			"step 2: the apiserver calls https://hook.test",
			`step 3: sh -c 'echo "a b"' '(hidden)'`, "step 4: apiserver gets --audit-log-path=/x",
			"step 5: probe", "step 5: run -v", "step 5: its controller gets A=b", "step 5: helm upgrade --install a chart",
		},
		false: {
			"step 2: the apiserver calls https://hook.test", "step 3: sh (hidden)", "step 4: apiserver gets --audit-log-path=(hidden)",
			"step 5: probe", "step 5: run (hidden)", "step 5: its controller gets A=(hidden)", "step 5: helm upgrade --install (hidden)",
		},
	} {
		w := must(Unpack(record(load("s.yaml", nil), embed), t.TempDir()))
		w.Set("word", `"it's me"`)
		if err := w.Find(""); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, w.HostAccess(must(w.Load("", scenario.Options{})), clusters.Traits{}, reports.KindSetup{})); diff != "" {
			t.Error(diff)
		}
	}
	p := load("upgrade", nil)
	if got := must(Unpack(record(p, false), t.TempDir())).HostAccess(p.Scenario, clusters.Traits{}, reports.KindSetup{}); got != nil {
		t.Errorf("a path that stays in its cluster has %q", got)
	}
}
