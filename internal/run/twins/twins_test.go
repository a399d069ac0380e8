package twins

import (
	"os"
	"path/filepath"
	"sync"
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

func apply(r *Key, name, value string) {
	r.Wanted.Record(ledger.Entry{Manifest: configMap(name, value)}, configMap(name, value))
}

func key(changes ...func(*Key)) Key {
	r := Key{Programs: []string{"sha256:1"}, Wanted: &ledger.Ledger{}, Spec: clusters.Spec{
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
	cache.Get(t.Context(), key(), suffices, built)
	rested := func(twin *evidence.Twin) bool { return twin.Waited > 0 }
	if twin := cache.Get(t.Context(), key(), rested, func() *evidence.Twin { return &evidence.Twin{Waited: 1} }); twin.Reused {
		t.Error("the twin that was read too soon is used")
	}
	if !cache.Get(t.Context(), key(), rested, nil).Reused {
		t.Error("the twin that replaced it is not kept")
	}
}

func TestOnlyTheSameKeyGetsAKeptTwin(t *testing.T) {
	cache := In(t.TempDir(), false)
	if cache.Get(t.Context(), key(), suffices, built).Reused {
		t.Fatal("an empty cache had a twin")
	}
	if kept := cache.Get(t.Context(), key(), suffices, nil); !kept.Reused || kept.Revision != 7 {
		t.Fatalf("the kept twin is %+v", kept)
	}
	if In(filepath.Dir(cache.dir), true).Get(t.Context(), key(), suffices, built).Reused {
		t.Error("a fresh twin was asked for")
	}
	for name, change := range map[string]func(*Key){
		"another build of one version": func(r *Key) { r.Programs[0] = "sha256:2" },
		"a feature gate":               func(r *Key) { r.Spec.Settings.FeatureGates = map[string]bool{"A": true} },
		"members":                      func(r *Key) { r.Spec.ControlPlanes = 3 },
		"a zone":                       func(r *Key) { r.Spec.NodeGroups[0].Zones = []string{"a"} },
		"a mixed control plane":        func(r *Key) { r.Later = []clusters.Instance{{}} },
		"an object":                    func(r *Key) { apply(r, "second", "a") },
		"a value":                      func(r *Key) { apply(r, "first", "b") },
		"a patch": func(r *Key) {
			r.Wanted.Patches = []ledger.Patch{{Object: configMap("other", ""), Merge: []byte("{}")}}
		},
	} {
		if cache.Get(t.Context(), key(change), suffices, built).Reused || !cache.Get(t.Context(), key(change), suffices, built).Reused {
			t.Errorf("a key that differs in %s has no twin of its own", name)
		}
	}
}

func TestWhatCannotBeTrustedIsBuiltAgain(t *testing.T) {
	flag := func(r *Key) {
		r.Later = []clusters.Instance{
			{Settings: clusters.Settings{ExtraArgs: map[clusters.Component]map[string]string{clusters.APIServer: {"config": "file"}}}},
		}
	}
	for name, test := range map[string]struct {
		key   Key
		twin  *evidence.Twin
		spoil func(path string) error
	}{
		"a flag":    {key: key(flag), twin: built()},
		"a gap":     {key: key(), twin: &evidence.Twin{Gap: "it did not settle"}},
		"a refusal": {key: key(), twin: &evidence.Twin{Skipped: []int{2}}},
		"a cut file": {key(), built(), func(path string) error {
			info, _ := os.Stat(path)
			return os.Truncate(path, info.Size()-1)
		}},
		"an old file": {key(), built(), func(path string) error {
			return os.Chtimes(path, time.Time{}, time.Now().Add(-lifetime-time.Hour))
		}},
	} {
		cache := In(t.TempDir(), false)
		cache.Get(t.Context(), test.key, suffices, func() *evidence.Twin { return test.twin })
		if files, _ := filepath.Glob(filepath.Join(cache.dir, "*")); test.spoil != nil {
			if err := test.spoil(files[0]); err != nil {
				t.Fatal(err)
			}
		}
		if cache.Get(t.Context(), test.key, suffices, built).Reused {
			t.Errorf("a twin was reused in spite of %s", name)
		}
	}
}

func TestRunsSideBySideBuildATwinOnce(t *testing.T) {
	dir, building, finish := t.TempDir(), make(chan struct{}), make(chan struct{})
	var runs sync.WaitGroup
	runs.Go(func() {
		In(dir, false).Get(t.Context(), key(), suffices, func() *evidence.Twin {
			close(building)
			<-finish
			return built()
		})
	})
	<-building
	runs.Go(func() {
		if !In(dir, false).Get(t.Context(), key(), suffices, built).Reused {
			t.Error("the second run built it too")
		}
	})
	if In(dir, false).Get(t.Context(), key(func(r *Key) { apply(r, "second", "a") }), suffices, built).Reused {
		t.Error("another key got that twin")
	}
	close(finish)
	runs.Wait()
}
