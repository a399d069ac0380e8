package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/internal/testing/golden"
	"github.com/switchback-k8s/switchback/scenarios"
)

const (
	everything = "testdata/valid/everything.yaml"
	header     = "apiVersion: switchback/v1\nkind: Scenario\nname: test\n"
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func mustLoad(t *testing.T, path string, o Options) []*Scenario {
	t.Helper()
	scenarios, err := Load(path, o)
	if err != nil {
		t.Fatal(err)
	}
	return scenarios
}

func loadText(text string, o Options) ([]*Scenario, error) {
	return LoadFS(fstest.MapFS{"s.yaml": {Data: []byte(text)}}, "s.yaml", o)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func TestLoad(t *testing.T) {
	scenarios := mustLoad(t, everything, Options{})
	s := scenarios[0]
	equal(t, "variants", []string{s.Origin.Variant, scenarios[1].Origin.Variant}, []string{"two", "one"})
	equal(t, "description", s.Description, "Goes from 1.30 to v1.31.4, café included.")
	equal(t, "params", s.Params, map[string]any{
		"from": "1.30", "to": "v1.31.4", "back": "1.30", "gate": "InPlacePodVerticalScaling",
		"replicas": int64(3), "upgraded": []any{int64(1), int64(2)},
	})
	equal(t, "cluster", s.Cluster, Cluster{
		Version: "1.30", ControlPlanes: 3, Etcd: "3.5",
		NodeGroups: []NodeGroup{{Name: "old", Count: 3, Zones: []string{"a", "b", "c"}, Labels: map[string]string{"disk": "ssd"}}},
		Settings: Settings{
			RuntimeConfig: Setting[map[string]string]{true, map[string]string{"api/beta": "true"}},
			Encryption: Setting[Encryption]{true, Encryption{
				Resources: []string{"secrets"}, Provider: "aescbc", Keys: []string{"first"},
			}},
		},
	})
	equal(t, "upgrade", s.Steps[4], Step{ID: "up", Timeout: 10 * time.Minute, Upgrade: &Move{
		To: "1.31.4", Selection: Selection{Members: []int{1, 2}},
		Settings: Settings{
			FeatureGates:    Setting[map[string]bool]{true, map[string]bool{"InPlacePodVerticalScaling": true}},
			RuntimeConfig:   Setting[map[string]string]{Given: true},
			EmulatedVersion: Setting[string]{true, "1.30"},
			ExtraArgs:       Setting[map[string]map[string]string]{true, map[string]map[string]string{"apiserver": {"v": "4"}}},
		},
	}})
	equal(t, "the other variant's members", scenarios[1].Steps[4].Upgrade.Members, []int{1})
	equal(t, "budgets", s.Budgets, Budgets{APIOutage: 5 * time.Second, WorkloadOutage: 30 * time.Second})
	equal(t, "settle", s.Deadlines.Settle, 90*time.Second)
	equal(t, "merge", s.Steps[7].Patch.Merge, map[string]any{"data": map[string]any{"gone": nil}})
	equal(t, "asserted status", s.Steps[8].Assert.Objects[0].Object["status"], any(map[string]any{"phase": "Running"}))
	equal(t, "command", s.Steps[9].Exec.Command, []string{"sleep", "1"})
	verbs := []string{s.Steps[10].Verb(), s.Steps[11].Verb(), s.Steps[12].Verb()}
	equal(t, "verbs without keys", verbs, []string{"restart", "restart", "migrateStorage"})
	equal(t, "merged group", []any{s.Steps[13].AddNodeGroup.Name, s.Steps[13].AddNodeGroup.Count}, []any{"new", 3})
	equal(t, "expect", s.Expect, Expect{
		Findings: []Matcher{{Rule: "storage/unserved", Step: "up", Resolved: new(false)}},
		Allowed:  []Matcher{{Rule: "objects/restarted", Step: "3"}},
	})
	equal(t, "position", s.Origin.Locate("steps", "4", "upgrade", "to").String(), everything+":46")
}

func TestParamsInObjects(t *testing.T) {
	s := mustLoad(t, everything, Options{Variant: "one"})[0]
	inline := s.Steps[2].Apply.Objects[0]
	equal(t, "name", inline.GetName(), "made-on-1.30")
	equal(t, "spec", inline.Object["spec"], any(map[string]any{
		"replicas": int64(3), "text": "3", "version": "1.30", "since": "2024-01-31",
		"script": "echo $KUBECONFIG $(POD_NAME) ${from} $$from $from_x ${HOME}",
	}))

	var kinds []string
	for _, object := range s.Steps[1].Apply.Objects {
		kinds = append(kinds, object.GetKind())
	}
	equal(t, "order of a folder", kinds, []string{"Namespace", "CustomResourceDefinition", "Widget", "ConfigMap"})
	equal(t, "a manifest file is not expanded", s.Steps[1].Apply.Objects[2].Object["spec"], any(map[string]any{"note": "$from"}))
}

// The documented defaults are in doc comments, which become the schema and the reference.
func TestDefaultsAreAsDocumented(t *testing.T) {
	scenarios, err := loadText(header+"cluster: {version: stable}\nsteps: []", Options{})
	if err != nil {
		t.Fatal(err)
	}
	s := scenarios[0]
	equal(t, "cluster", s.Cluster, Cluster{Version: "stable", ControlPlanes: 1, NodeGroups: []NodeGroup{{Name: "workers", Count: 2}}})
	types, err := os.ReadFile("scenario.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, times := range []any{s.Budgets, s.Deadlines} {
		for field, value := range reflect.ValueOf(times).Fields() {
			match := regexp.MustCompile(`The default is (\w+)\.\n\s*` + field.Name + ` `).FindSubmatch(types)
			if match == nil {
				t.Fatalf("%s documents no default", field.Name)
			}
			documented, _ := time.ParseDuration(string(match[1]))
			equal(t, field.Name, value.Interface(), any(documented))
		}
	}
}

func TestExpectAppliesOnlyAtTheDefaults(t *testing.T) {
	for _, test := range []struct{ set, overrides map[string]string }{
		{set: map[string]string{"from": "v1.30", "to": "1.31.4", "upgraded": "[ 1 ]", "back": "'1.30'"}},
		{map[string]string{"from": "1.29"}, map[string]string{"from": "1.29"}},
		{map[string]string{"to": "1.31", "replicas": "3"}, map[string]string{"to": "1.31"}},
		{map[string]string{"upgraded": "[1, 2]"}, map[string]string{"upgraded": "[1, 2]"}},
	} {
		s := mustLoad(t, everything, Options{Variant: "one", Set: test.set})[0]
		equal(t, fmt.Sprint("overrides for ", test.set), s.Origin.Overrides, test.overrides)
		equal(t, fmt.Sprint("expectations kept for ", test.set), len(s.Expect.Findings) > 0, test.overrides == nil)
	}
}

func TestPathsResolve(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: %s}}"
	write(t, root+"/real/my scénarios/s.yaml", header+`
params: {to: ./new, extra: ../ça va.yaml}
cluster: {version: ../old}
steps: [{upgrade: {to: $to}}, {apply: {files: [$extra]}}]`)
	write(t, root+"/real/ça va.yaml", fmt.Sprintf(pod, "beside"))
	write(t, root+"/mine.yaml", fmt.Sprintf(pod, "mine"))
	if err := os.Symlink(root+"/real/my scénarios", root+"/link"); err != nil {
		t.Fatal(err)
	}
	t.Chdir(root)
	summary := func(s *Scenario) []string {
		return []string{s.Origin.Reference, s.Origin.Dir, s.Cluster.Version, s.Steps[0].Upgrade.To, s.Steps[1].Apply.Objects[0].GetName()}
	}
	equal(t, "from the file", summary(mustLoad(t, "link/s.yaml", Options{})[0]),
		[]string{"link/s.yaml", root + "/link", root + "/real/old", root + "/link/new", "beside"})
	flags := Options{Set: map[string]string{"to": "./build #2: x", "extra": "mine.yaml"}}
	equal(t, "from flags", summary(mustLoad(t, "link/s.yaml", flags)[0])[3:], []string{root + "/build #2: x", "mine"})
}

func TestLoadFS(t *testing.T) {
	scenarios, err := LoadFS(os.DirFS("testdata"), "valid/everything.yaml", Options{})
	if err != nil {
		t.Fatal(err)
	}
	origin := scenarios[0].Origin
	equal(t, "origin", []string{origin.Reference, origin.Dir}, []string{"everything", ""})
	if _, err := fs.Stat(origin.Files, "manifests/app.yaml"); err != nil {
		t.Error(err)
	}
}

func TestDeclarations(t *testing.T) {
	file, err := openFile(everything)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "params", file.Params(), []string{"back", "from", "gate", "replicas", "to", "upgraded"})
	equal(t, "variants", file.Variants(), []string{"two", "one"})
}

func TestAllMistakesAtOnce(t *testing.T) {
	_, err := LoadFS(os.DirFS("testdata/invalid"), "mistakes.yaml", Options{
		Rules: []string{"storage/unserved", "storage/stale"}, Fixtures: []string{"workloads", "every-resource"},
	})
	mistakes, _ := errors.AsType[yamlfile.Mistakes](err)
	var all strings.Builder
	for i := range mistakes {
		fmt.Fprintln(&all, mistakes[i:i+1])
	}
	golden.Check(t, "testdata/invalid/mistakes.txt", all.String())
}

func TestBadOptions(t *testing.T) {
	for want, o := range map[string]Options{
		everything + `: the scenario has no param "form" to set (try "from")`: {Set: map[string]string{"form": "1.33"}},
		everything + `: the scenario has no variant "tow" (try "two")`:        {Variant: "tow"},
		`--to: "banana" is not a version: write 1.34.3, 1.34, stable`:         {Set: map[string]string{"to": "banana"}},
		`--set upgraded: controlPlanes takes a list (try "[2]")`:              {Set: map[string]string{"upgraded": "2"}},
		`--set upgraded: not valid YAML`:                                      {Set: map[string]string{"upgraded": "[1,"}},
		`--to: the value is empty`:                                            {Set: map[string]string{"to": ""}},
	} {
		if _, err := Load(everything, o); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("want only %q, got %v", want, err)
		}
	}
}

func TestOtherFiles(t *testing.T) {
	for text, other := range map[string]bool{
		"":                                true,
		"apiVersion: v1\nkind: ConfigMap": true,
		"apiVersion: example.com/v1\nkind: Scenario":             true,
		"apiVersion: switchback/v1\nkind: Result\nsteps: []":     true,
		"{{ if .Values.on }}\nkind: Pod\n{{ end }}":              true,
		"kind: Scenario\n\tname: x":                              false,
		"apiVersion: switchback/v1\nkind: scenario":              false,
		"apiVersion: switchback/v1\ncluster: {}\nsteps: []":      false,
		"apiVersion: v1\nkind: Scenario\ncluster: {}\nsteps: []": false,
	} {
		if _, err := loadText(text, Options{}); err == nil || errors.Is(err, errNotScenario) != other {
			t.Errorf("%q: want errNotScenario = %v, got %v", text, other, err)
		}
	}
	if _, err := Load("nowhere.yaml", Options{}); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "nowhere.yaml") {
		t.Errorf("missing file: %v", err)
	}
}

func TestLimits(t *testing.T) {
	numbered := func(count int, format string) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, format, i, i+1)
		}
		return text.String()
	}
	const cluster = "cluster: {version: 1.34}\n"
	for want, text := range map[string]string{
		"params expand beyond the limit":       "steps: []\nparams:\n  p0: x\n" + numbered(60, "  p%[2]d: [$p%[1]d, $p%[1]d]\n"),
		"expand beyond the limit of 1000000":   "steps: []\nparams:\n  p0: x\n" + numbered(60, "  p%[2]d: $p%[1]d$p%[1]d\n"),
		"1001 params are beyond the limit":     "steps: []\nparams:\n" + numbered(maxParams+1, "  p%d: %d\n"),
		"101 variants are beyond the limit":    "steps: []\nvariants:\n" + numbered(maxVariants+1, "  v%d: {p: %d}\n"),
		"1001 steps are beyond the limit":      "steps:\n" + strings.Repeat("- restart:\n", maxSteps+1),
		"count takes a number from 1 to 5000,": "steps: [{addNodeGroup: {name: a, count: 5001}}]",
	} {
		if _, err := loadText(header+cluster+text, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, path := range []string{everything, "testdata/invalid/mistakes.yaml"} {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(strings.ReplaceAll(string(text), "files: [manifests]", "fixture: other"), "1.30")
	}
	f.Add(header+"params: {from: 1.33}\ncluster: {version: $from}\nsteps: [{restart: }]", "{a: [$from]}")
	f.Fuzz(func(t *testing.T, text, from string) {
		// A flag's value may name a file on disk, which a test has no business reading.
		if strings.Contains(text, "files") {
			from = "1.30"
		}
		scenarios, err := loadText(text, Options{Set: map[string]string{"from": from}})
		if (err == nil) == (len(scenarios) == 0) {
			t.Fatalf("got %d scenarios and error %v", len(scenarios), err)
		}
		for _, s := range scenarios {
			if s.Name == "" || s.Cluster.Version == "" || s.Cluster.ControlPlanes < 1 {
				t.Errorf("incomplete scenario: %+v", s)
			}
			for _, step := range s.Steps {
				if step.Verb() == "" {
					t.Errorf("step without a verb: %+v", step)
				}
			}
			// This panics on any type that JSON lacks.
			runtime.DeepCopyJSON(s.Params)
		}
	})
}

func TestShippedFolderSelectsAllInIt(t *testing.T) {
	names, err := shippedNames()
	if err != nil {
		t.Fatal(err)
	}
	folders, _ := fs.Glob(scenarios.FS(), "*")
	for _, folder := range folders {
		files, _ := openShipped(folder)
		if slices.ContainsFunc(files, func(file *File) bool { return file.Name() == folder }) {
			files = files[:1]
		}
		if len(names[folder]) != len(files) {
			t.Errorf("%s selects %d files, want %d", folder, len(names[folder]), len(files))
		}
	}
}
