//go:build !unit

package binaries

import (
	"os/exec"
	"strings"
	"testing"
)

func TestRealProgramsRunFromTheCache(t *testing.T) {
	options, err := FromEnv()
	must(t, err)
	store, err := New(options)
	must(t, err)
	for _, c := range []struct{ program, release, argument, says string }{
		{"etcd", "3.5", "--version", "etcd Version: "},
		{"etcdutl", "3.5", "version", "etcdutl version: "},
		{"kube-apiserver", "1.33.4", "--version", "Kubernetes v"},
	} {
		binary := get(t, store, c.program, c.release)
		output, err := exec.CommandContext(t.Context(), binary.Path, c.argument).CombinedOutput()
		if err != nil || !strings.HasPrefix(binary.Version, c.release) || !strings.Contains(string(output), c.says+binary.Version+"\n") {
			t.Errorf("%+v said %q, %v", binary, output, err)
		}
	}
}
