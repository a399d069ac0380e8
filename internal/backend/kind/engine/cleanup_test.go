package engine

import (
	"path/filepath"
	"testing"

	"github.com/switchback-k8s/switchback/internal/backend/kind/kindconfig"
	"github.com/switchback-k8s/switchback/internal/base/files"
)

func TestOnlyOurNamesBelongToACluster(t *testing.T) {
	const cluster = "switchback-kind-123"
	for _, batch := range []string{cluster, cluster + "-2"} {
		for i := range 3 {
			if name := (kindconfig.Batch{Name: batch}).Container(i); clusterOf(name) != cluster {
				t.Errorf("%s belongs to %q", name, clusterOf(name))
			}
		}
	}
	for _, name := range []string{
		"kind-control-plane", "switchback-control-plane", "switchback-kind-demo-worker", "my-switchback-kind-123-worker",
	} {
		if clusterOf(name) != "" {
			t.Errorf("%s was taken for ours", name)
		}
	}
}

func TestOnlyADeadOwnerOnThisHostAbandonsAContainer(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	live, err := files.NewWorkDir(FolderPurpose)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = live.Remove() })
	swept := filepath.Join(t.TempDir(), "swept")
	for mount, want := range map[string]bool{
		Mark(live.Path):                       false,
		Mark(swept):                           true,
		"/switchback-owner/elsewhere" + swept: false,
		"/lib/modules":                        false,
	} {
		if got := isAbandoned("/var\n" + mount + "\n"); got != want {
			t.Errorf("%s: abandoned is %t", mount, got)
		}
	}
}
