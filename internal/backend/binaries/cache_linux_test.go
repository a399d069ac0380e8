package binaries

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestFullDiskIsNotBlamedOnTheSource(t *testing.T) {
	m := newMirror(t)
	m.publish("release", "kubectl", "1.34.3")
	options := m.options(t)
	options.Progress = func(p Progress) {
		if !p.Finished {
			must(t, os.Symlink("/dev/full", filepath.Join(options.CacheDir, "binaries/work/kubernetes-1.34.3/official-out/kubectl")))
		}
	}
	err := getError(t, open(t, options), "kubectl", "1.34.3")
	wantError(t, err, "cannot write to the cache", "SWITCHBACK_CACHE")
	if !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v, want no space left", err)
	}
	wantFiles(t, options)
}
