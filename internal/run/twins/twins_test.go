package twins

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/run/ledger"
)

func configMap(name, value string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": name}, "data": map[string]any{"key": value},
	}}
}

func apply(r *Recipe, name, value string) {
	r.Standing.Record(ledger.Entry{Manifest: configMap(name, value)}, configMap(name, value))
}

func recipe(changes ...func(*Recipe)) Recipe {
	r := Recipe{Programs: []string{"sha256:1"}, Standing: &ledger.Ledger{}, Spec: clusters.Spec{
		Release: clusters.Release{Version: "1.34.3"}, ControlPlanes: 1, NodeGroups: []clusters.NodeGroup{{Name: "workers", Count: 2}},
	}}
	apply(&r, "first", "a")
	for _, change := range changes {
		change(&r)
	}
	return r
}

func built() *evidence.Twin { return &evidence.Twin{State: evidence.State{Revision: 7}} }

func suffices(*evidence.Twin) bool { return true }

func TestAKeptTwinThatWasReadTooSoonIsBuiltAgain(t *testing.T) {
	cache := In(t.TempDir(), false)
	cache.Get(recipe(), suffices, built)
	rested := func(twin *evidence.Twin) bool { return twin.Waited > 0 }
	if twin := cache.Get(recipe(), rested, func() *evidence.Twin { return &evidence.Twin{Waited: 1} }); twin.Reused {
		t.Error("the twin that was read too soon is used")
	}
	if !cache.Get(recipe(), rested, nil).Reused {
		t.Error("the twin that replaced it is not kept")
	}
}

func TestOnlyTheSameRecipeGetsAKeptTwin(t *testing.T) {
	cache := In(t.TempDir(), false)
	if cache.Get(recipe(), suffices, built).Reused {
		t.Fatal("an empty cache had a twin")
	}
	if kept := cache.Get(recipe(), suffices, nil); !kept.Reused || kept.Revision != 7 {
		t.Fatalf("the kept twin is %+v", kept)
	}
	if In(filepath.Dir(cache.dir), true).Get(recipe(), suffices, built).Reused {
		t.Error("a fresh twin was asked for")
	}
	for name, change := range map[string]func(*Recipe){
		"another build of one version": func(r *Recipe) { r.Programs[0] = "sha256:2" },
		"a feature gate":               func(r *Recipe) { r.Spec.Settings.FeatureGates = map[string]bool{"A": true} },
		"members":                      func(r *Recipe) { r.Spec.ControlPlanes = 3 },
		"a zone":                       func(r *Recipe) { r.Spec.NodeGroups[0].Zones = []string{"a"} },
		"a mixed control plane":        func(r *Recipe) { r.Later = []clusters.Instance{{}} },
		"an object":                    func(r *Recipe) { apply(r, "second", "a") },
		"a value":                      func(r *Recipe) { apply(r, "first", "b") },
		"a patch": func(r *Recipe) {
			r.Standing.Patches = []ledger.Patch{{Object: configMap("other", ""), Merge: []byte("{}")}}
		},
	} {
		if cache.Get(recipe(change), suffices, built).Reused || !cache.Get(recipe(change), suffices, built).Reused {
			t.Errorf("a recipe that differs in %s has no twin of its own", name)
		}
	}
}

func TestWhatCannotBeTrustedIsBuiltAgain(t *testing.T) {
	flag := func(r *Recipe) {
		r.Later = []clusters.Instance{{Settings: clusters.Settings{ExtraArgs: map[clusters.Component]map[string]string{clusters.APIServer: {"config": "file"}}}}}
	}
	for name, test := range map[string]struct {
		recipe Recipe
		twin   *evidence.Twin
		spoil  func(path string) error
	}{
		"a flag":    {recipe: recipe(flag), twin: built()},
		"a gap":     {recipe: recipe(), twin: &evidence.Twin{Gap: "it did not settle"}},
		"a refusal": {recipe: recipe(), twin: &evidence.Twin{Skipped: []int{2}}},
		"a cut file": {recipe(), built(), func(path string) error {
			info, _ := os.Stat(path)
			return os.Truncate(path, info.Size()-1)
		}},
		"an old file": {recipe(), built(), func(path string) error { return os.Chtimes(path, time.Time{}, time.Now().Add(-lifetime-time.Hour)) }},
	} {
		cache := In(t.TempDir(), false)
		cache.Get(test.recipe, suffices, func() *evidence.Twin { return test.twin })
		if files, _ := filepath.Glob(filepath.Join(cache.dir, "*")); test.spoil != nil {
			if err := test.spoil(files[0]); err != nil {
				t.Fatal(err)
			}
		}
		if cache.Get(test.recipe, suffices, built).Reused {
			t.Errorf("a twin was reused in spite of %s", name)
		}
	}
}
