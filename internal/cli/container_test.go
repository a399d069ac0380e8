package cli

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestEachFolderThatACommandNamesIsSharedOnce(t *testing.T) {
	root := t.TempDir()
	in := func(name string) string { return filepath.Join(root, name) }
	for _, file := range []string{"work/s.yaml", "work/out/x", "cache/x", "other dir/s.yaml", "build/x", "unnamed/x"} {
		if err := os.MkdirAll(filepath.Dir(in(file)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(in(file), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	args := []string{"run", "s.yaml", "../other dir/s.yaml", "--versions=1.33," + in("build"), "/"}
	command := containerRun{cache: in("cache"), artifacts: "out", args: args}
	if got, want := command.folders(in("work")), []string{in("build"), in("cache"), in("other dir"), in("work")}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
