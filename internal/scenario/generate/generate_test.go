package main

import (
	"bytes"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/switchback-k8s/switchback/internal/base/yamlfile"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/scenarios"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	files, err := generate("..")
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range files {
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date (%v): run make generate", path, err)
		}
		if bytes.Contains(want, []byte(`"description": ""`)) {
			t.Errorf("%s has a key with no description: give its field a doc comment", path)
		}
	}
}

// validate reads a file as an editor does, with an ordinary YAML parser.
func validate(t *testing.T, text []byte) error {
	t.Helper()
	compiled, err := jsonschema.NewCompiler().Compile("../../../scenarios/schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var document any
	if err := yaml.Unmarshal(text, &document); err != nil {
		t.Fatal(err)
	}
	return compiled.Validate(document)
}

func TestSchemaAcceptsScenarios(t *testing.T) {
	for name, fsys := range map[string]fs.FS{"shipped": scenarios.FS(), "testdata": os.DirFS("../testdata/valid")} {
		paths, err := yamlfile.Find(fsys, ".")
		if err != nil {
			t.Fatal(err)
		}
		checked := 0
		for _, path := range paths {
			if _, err := scenario.OpenFS(fsys, path); err != nil {
				continue
			}
			text, _ := fs.ReadFile(fsys, path)
			if err := validate(t, text); err != nil {
				t.Errorf("%s: %v", path, err)
			}
			pointer := "$schema=" + strings.Repeat("../", strings.Count(path, "/")) + "schema.json"
			if name == "shipped" && !bytes.Contains(text, []byte(pointer)) {
				t.Errorf("%s does not start with # yaml-language-server: %s", path, pointer)
			}
			checked++
		}
		if checked == 0 {
			t.Errorf("no %s scenario was checked", name)
		}
	}
}

func TestSchemaJudgesSteps(t *testing.T) {
	for step, valid := range map[string]bool{
		`$step`:                                 true,
		`restart:`:                              true,
		`upgrade: {to: 1.30, members: $some}`:   true,
		`upgrade: {members: [1, "${last}"]}`:    true,
		`upgrade: {featureGates: {A: $on}}`:     true,
		`upgrade: {featureGates: null}`:         true,
		`hold: {for: "${seconds}s"}`:            true,
		`upgrde: {to: 1.34}`:                    false,
		`id: no-verb`:                           false,
		`{restart: {}, hold: {for: 1s}}`:        false,
		`restart: {components: [api-server]}`:   false,
		`lead: {member: 0}`:                     false,
		`lead: {}`:                              false,
		`hold: {for: 150}`:                      false,
		`upgrade: {featureGates: {A: maybe}}`:   false,
		`apply: {objects: [{kind: ConfigMap}]}`: false,
	} {
		err := validate(t, []byte("apiVersion: switchback/v1\nkind: Scenario\nname: x\ncluster: {version: 1.33}\nsteps:\n- "+step))
		if (err == nil) != valid {
			t.Errorf("%s: want valid = %v, got %v", step, valid, err)
		}
	}
}
