package workdir

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestSweepRemovesOnlyAbandonedFolders(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	live, err := New("live")
	if err != nil {
		t.Fatal(err)
	}
	dead, err := New("dead")
	if err != nil {
		t.Fatal(err)
	}
	if err := dead.owner.Close(); err != nil {
		t.Fatal(err)
	}
	foreign := filepath.Join(os.TempDir(), "switchback-checkout")
	if err := os.Mkdir(foreign, 0o700); err != nil {
		t.Fatal(err)
	}

	removed, err := Sweep()
	if err != nil || !slices.Equal(removed, []string{dead.Path}) {
		t.Fatalf("Sweep() = %v, %v; want only %s", removed, err, dead.Path)
	}
	if _, err := os.Stat(foreign); err != nil {
		t.Errorf("a folder that is not ours is gone: %v", err)
	}
	if !InUse(live.Path) || InUse(dead.Path) {
		t.Errorf("InUse: live %v, dead %v", InUse(live.Path), InUse(dead.Path))
	}
	if info, err := os.Stat(live.Path); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the live folder is missing or not private: %v, %v", info, err)
	}
}
