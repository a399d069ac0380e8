package files

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

func TestSweepRemovesOnlyAbandonedFolders(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	live, err := NewWorkDir("live")
	if err != nil {
		t.Fatal(err)
	}
	dead, err := NewWorkDir("dead")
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

func TestSweepLeavesWhatOnlyLooksLikeAWorkingFolder(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	folder := func(name string, mode os.FileMode, owner string) string {
		path := filepath.Join(TempDir(), name)
		err := errors.Join(os.Mkdir(path, mode), os.Chmod(path, mode), os.WriteFile(filepath.Join(path, ownerFile), []byte(owner), 0o600))
		if err != nil {
			t.Fatal(err)
		}
		return path
	}
	want := []string{folder("switchback-local-1", 0o700, "switchback-local-1"), folder("switchback-local-2", 0o700, "")}
	folder("switchback-local-3", 0o700, "switchback-local-1")
	folder("switchback-local-4", 0o755, "")
	folder("switchback-local-1.saved", 0o700, "")
	pipe := filepath.Join(folder("switchback-local-5", 0o700, ""), ownerFile)
	link := os.Symlink(folder("switchback-notes", 0o700, ""), filepath.Join(TempDir(), "switchback-local-6"))
	if err := errors.Join(link, os.Remove(pipe), syscall.Mkfifo(pipe, 0o600)); err != nil {
		t.Fatal(err)
	}
	if removed, err := Sweep(); err != nil || !slices.Equal(removed, want) {
		t.Errorf("Sweep() = %v, %v; want %v", removed, err, want)
	}
	if live := Live("local"); len(live) > 0 {
		t.Errorf("Live() = %v", live)
	}
}

func TestARelativeTMPDIRGivesAnAbsolutePath(t *testing.T) {
	here := t.TempDir()
	t.Chdir(here)
	t.Setenv("TMPDIR", ".")
	dir, err := NewWorkDir("local")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = dir.Remove() })
	if filepath.Dir(dir.Path) != here || !slices.Equal(Live("local"), []string{dir.Path}) {
		t.Errorf("the folder is %s, and the live ones are %v; want it in %s", dir.Path, Live("local"), here)
	}
}
