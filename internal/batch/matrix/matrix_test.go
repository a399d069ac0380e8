package matrix

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestPairs(t *testing.T) {
	for versions, want := range map[string]string{
		"1.29,v1.30, 1.100.4":    "[{1.29 1.30} {1.30 1.100.4}]",
		"1.34.0,1.34":            "[{1.34.0 1.34}]",
		"1.34,./build,stable":    "[{1.34 ./build} {./build stable}]",
		"1.34":                   "at least two versions",
		"1.34,1.33":              "1.33 comes after 1.34",
		"1.33.4,v1.33.4":         "1.33.4 is listed twice",
		"1.33,latest":            `"latest" is not a version`,
		"1.34,./build,1.33,1.35": "1.33 comes after 1.34",
	} {
		pairs, err := Pairs(strings.Split(versions, ","), 0)
		got := fmt.Sprint(pairs)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("Pairs(%s) gives %s, want %s", versions, got, want)
		}
	}
}

func expand(path string) ([]Entry, error) {
	definition, _, err := Read(path)
	if err != nil {
		return nil, err
	}
	return definition.Expand(scenario.Options{}, func() (version.Version, error) { return version.Parse("1.31.4") })
}

func TestAMatrixFileStandsForItsCells(t *testing.T) {
	const upgrade = "scenarios: [upgrade]\n"
	for body, want := range map[string]string{
		upgrade + "versions: [1.29, 1.30]": "upgrade 1.29 → 1.30 on local",
		upgrade + "last: 3":                "upgrade 1.29 → 1.30 on local; upgrade 1.30 → 1.31 on local",
		upgrade + "last: 3\nskip: 1": "upgrade 1.29 → 1.30 on local; " +
			"upgrade 1.29 → 1.31 on local; upgrade 1.30 → 1.31 on local",
		upgrade + "pairs: [{from: v1.25, to: 1.29.4}]":     "upgrade 1.25 → 1.29.4 on local",
		upgrade + "last: 2\nbackends: [kind, local, kind]": "upgrade 1.30 → 1.31 on kind; upgrade 1.30 → 1.31 on local",

		upgrade + "versions: [1.24, 1.25, 1.26]\ninclude: [{last: 2, backends: [kind]}, {}]": "upgrade 1.24 → 1.25 on local; " +
			"upgrade 1.25 → 1.26 on local; upgrade 1.25 → 1.26 on kind",
		upgrade + "include: [{last: 2}]": "upgrade 1.30 → 1.31 on local",
		"last: 2\nscenarios: [upgrade, ha-partial-rollback]\nvariants: [three]": "upgrade 1.30 → 1.31 on local; " +
			"ha-partial-rollback/three 1.30 → 1.31 on local",

		upgrade:                     "m.yaml:1: there are no versions: give versions, last or pairs",
		"last: 1":                   "m.yaml:3: last is 1, but a pair takes two versions: give 2 or more",
		"last: 2\nskip: -1":         "m.yaml:4: skip is -1: give 0 or more",
		"last: 2\nbackends: []":     "m.yaml:4: backends is empty: fill it in, or remove it for the default",
		"last: 2\nvariants: [tree]": `m.yaml:1: no scenario has a variant "tree" (try "three")`,
		"last: 2\n---\nkind: ConfigMap": `m.yaml holds 2 documents: a matrix file is one, ` +
			`with "apiVersion: switchback/v1" and "kind: Matrix"`,
	} {
		t.Chdir(t.TempDir())
		if err := os.WriteFile("m.yaml", []byte("apiVersion: switchback/v1\nkind: Matrix\n"+body), 0o600); err != nil {
			t.Fatal(err)
		}
		entries, err := expand("m.yaml")
		var got []string
		for _, entry := range entries {
			got = append(got, entry.Title())
		}
		if err != nil {
			got = []string{err.Error()}
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s\ngives %q\nwant %s", body, got, want)
		}
	}
}

func TestTheNightlyMatrixHasEveryFamilyOnKindForTheNewestPair(t *testing.T) {
	entries, err := expand("../../../.github/nightly.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var onKind []string
	for _, entry := range entries {
		if entry.Backend == "kind" {
			onKind = append(onKind, entry.Scenario+" "+entry.To)
		}
	}
	if onKind = slices.Compact(onKind); len(onKind) != 6 || strings.Count(fmt.Sprint(onKind), "1.31") != 6 {
		t.Errorf("on kind it has %v", onKind)
	}
	if _, err := expand("../../../deploy/prow/matrix.yaml"); err != nil {
		t.Error(err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("{apiVersion: switchback/v1, kind: Matrix, versions: [1.29, 1.30], skip: 1, include: [{last: 2, backends: [kind]}]}"))
	f.Add([]byte(`{"apiVersion": "switchback/v1", "kind": "MatrixLock"}`))
	path := filepath.Join(f.TempDir(), "matrix.yaml")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		definition, lock, err := Read(path)
		if err == nil && (definition == nil) == (lock == nil) || err != nil && !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, %v and %v", definition, lock, err)
		}
	})
}
