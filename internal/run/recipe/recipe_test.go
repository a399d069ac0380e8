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
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
	"github.com/switchback-k8s/switchback/reports"
)

const (
	header = "apiVersion: switchback/v1\nkind: Scenario\nname: s\n" +
		"params: {to: 1.34.3, word: x, file: a.yaml}\ncluster: {version: 1.33}\nsteps:\n"
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	secret    = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {k: hunter2}\n"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t testing.TB, files map[string]string) {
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

func planOf(sc *scenario.Scenario) *plan.Plan {
	return must(plan.Build(sc, plan.Inputs{Resolve: func(spec string) (clusters.Release, error) {
		if filepath.IsAbs(spec) {
			return clusters.Release{Version: "1.35.0-dev", Dir: spec}, nil
		}
		return clusters.Release{Version: spec + map[string]string{"1.33": ".4"}[spec]}, nil
	}}))
}

func load(name string, set map[string]string) *plan.Plan {
	return planOf(must(scenario.Find(name, scenario.Options{Set: set}))[0])
}

func record(p *plan.Plan, embed bool) *reports.Recipe { return must(Of(p, reports.KindSetup{}, embed)) }

// listed gives a recipe's inputs, and marks those that are withheld.
func listed(r *reports.Recipe) string {
	var paths []string
	for _, input := range r.Inputs {
		paths = append(paths, input.Path+map[bool]string{true: "!"}[input.Withheld != ""])
	}
	return strings.Join(paths, " ")
}

func TestAUsersFilesAreEmbeddedOnlyOnRequest(t *testing.T) {
	for name, c := range map[string]struct {
		steps string
		files map[string]string
		// embedded is what is listed on request. Otherwise all of it is withheld, under so many digests.
		embedded string
		digests  int
	}{
		"manifests": {
			steps:    "- apply: {files: [app, ../shared.yaml]}",
			files:    map[string]string{"s/app/a.yaml": configMap, "s/app/b.yaml": secret, "s/app/notes.txt": "", "shared.yaml": configMap},
			embedded: "s/app/a.yaml s/app/b.yaml s/s.yaml shared.yaml", digests: 3,
		},
		"a chart": {
			steps: "- release: {name: a, version: v1, helm: {chart: chart}}",
			files: map[string]string{
				"s/chart/values.yaml": "k: hunter2", "s/chart/charts/a.tgz": "\x1f\x8b", "s/chart/Chart.yaml": "name: a",
			},
			embedded: "chart/Chart.yaml chart/charts/a.tgz! chart/values.yaml s.yaml", digests: 2,
		},
		"a kustomization and its base": {
			steps:    "- release: {name: a, version: v1, kustomize: overlay}",
			files:    map[string]string{"s/overlay/kustomization.yaml": "resources: [../base]", "s/base/a.yaml": secret},
			embedded: "base/a.yaml overlay/kustomization.yaml s.yaml", digests: 2,
		},
		"what a command names": {
			steps: "- exec: {command: [sh, -c, './run --in=login big . ..; kubectl config view']}",
			files: map[string]string{
				"s/run": "#!/bin/sh", "s/login": "hunter2", "s/big": strings.Repeat("a", fileLimit+1), "s/config/a": "",
			},
			embedded: "big! login run s.yaml", digests: 4,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			write(t, c.files)
			write(t, map[string]string{"s/s.yaml": header + c.steps})
			p := load("s/s.yaml", nil)
			if r := record(p, true); listed(r) != c.embedded || !strings.Contains(string(must(json.Marshal(r))), "hunter2") {
				t.Errorf("on request, got %s, want %s with their text", listed(r), c.embedded)
			}
			r, digests := record(p, false), map[string]bool{}
			for _, input := range r.Inputs {
				if digests[input.Digest] = true; input.Text != "" || input.Withheld == "" || !strings.HasPrefix(input.Digest, "pbkdf2:") {
					t.Errorf("not withheld: %+v", input)
				}
			}
			if len(r.Inputs) != len(strings.Fields(c.embedded)) || len(digests) != c.digests {
				t.Errorf("got %s under %d digests, want %d", listed(r), len(digests), c.digests)
			}
		})
	}
}

func TestASnapshotAndItsKeysAreNeverEmbedded(t *testing.T) {
	t.Chdir(t.TempDir())
	cluster := fmt.Sprintf("{version: 1.33, snapshot: a.db, encryptionConfig: %q}", absolute("keys.yaml"))
	write(t, map[string]string{
		"a.db": "hunter2", "keys.yaml": "secret: hunter2",
		"s.yaml": strings.Replace(header, "{version: 1.33}", cluster, 1) + "- exec: {command: [cat, keys.yaml]}",
	})
	r := record(&plan.Plan{Scenario: must(scenario.Load("s.yaml", scenario.Options{}))[0]}, true)
	if got, want := listed(r), "a.db! keys.yaml! s.yaml _outside/1/keys.yaml!"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyParamsThatArePublishedAnywayStayInTheClear(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, map[string]string{
		"a.yaml": configMap, "b.yaml": configMap,
		"word.yaml":    header + "- apply: {files: [$file]}\n- exec: {command: [echo, $word]}",
		"version.yaml": header + "- upgrade: {to: $word}",
	})
	for _, c := range []struct {
		scenario, param, value string
		public                 bool
	}{
		{"word.yaml", "word", "hunter2", false},
		{"word.yaml", "word", "42", false},
		{"word.yaml", "word", "1.34.7", false},
		{"word.yaml", "word", "/tmp", false},
		{"word.yaml", "to", "hunter2", false},
		{"word.yaml", "to", "/aHVudGVyMg==", false},
		{"word.yaml", "to", "1.34.7", true},
		{"word.yaml", "file", "b.yaml", true},
		{"version.yaml", "word", "v1.34.7", true},
		{"version.yaml", "word", "./build", true},
		{"ha-partial-rollback", "upgraded", "[1, 2]", true},
		{"ha-partial-rollback", "upgraded", "[1, 3]", false},
	} {
		p := load(c.scenario, map[string]string{c.param: c.value})
		r := record(p, false)
		if (r.Params[c.param] == c.value) != c.public || (r.WithheldParams[c.param] == "") != c.public {
			t.Errorf("%+v: the params are %v, and withheld are %v", c, r.Params, r.WithheldParams)
		}
		if r = record(p, true); r.Params[c.param] != c.value || r.WithheldParams != nil {
			t.Errorf("%+v: on request, the params are %v, and withheld are %v", c, r.Params, r.WithheldParams)
		}
	}
}

func TestTheFingerprintFollowsFilesAndParamsButNotVersions(t *testing.T) {
	fingerprint := func(last, word, to string) string {
		t.Chdir(t.TempDir())
		write(t, map[string]string{"s.yaml": header + "- apply: {files: [app]}", "app/a.yaml": configMap, "app/b.yaml": last})
		return Fingerprint(record(load("s.yaml", map[string]string{"word": word, "to": to}), false))
	}
	first := fingerprint(secret, "a", "1.34.0")
	file, param, version := fingerprint(secret+"\n", "a", "1.34.0"), fingerprint(secret, "b", "1.34.0"), fingerprint(secret, "a", "1.35")
	if file == first || param == first || version != first {
		t.Errorf("%s became %s with another file, %s with another param and %s with another version", first, file, param, version)
	}
}

func TestUserFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	text := header + "- apply: {files: [a.yaml, gone.yaml]}\n- exec: {command: [cat, login, big]}"
	write(t, map[string]string{
		"s.yaml": text, "a.yaml": secret, "gone.yaml": configMap, "login": "hunter2", "kind.yaml": "nodes: []",
		"big": strings.Repeat("a", fileLimit+1), "unused": "a",
	})
	p := load("s.yaml", nil)
	if err := os.Remove("gone.yaml"); err != nil {
		t.Fatal(err)
	}
	want := map[string][]byte{
		absolute("s.yaml"): []byte(text), absolute("a.yaml"): []byte(secret),
		absolute("login"): []byte("hunter2"), absolute("kind.yaml"): []byte("nodes: []"),
	}
	if diff := cmp.Diff(want, UserFiles(p, reports.KindSetup{Config: "kind.yaml"})); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkAChartOfTheMostFiles(b *testing.B) {
	b.Chdir(b.TempDir())
	write(b, map[string]string{"s.yaml": header + "- release: {name: a, version: v1, helm: {chart: chart}}", "chart/Chart.yaml": ""})
	for i := range maxFiles - 1 {
		write(b, map[string]string{fmt.Sprintf("chart/templates/%d.yaml", i): configMap})
	}
	p := load("s.yaml", nil)
	for b.Loop() {
		slowDigests.Clear()
		record(p, false)
	}
}
