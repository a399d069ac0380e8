//go:build kind

package main

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/switchback-k8s/switchback/internal/binaries"
)

// TestKindUpgrade is what CI runs with a container engine.
func TestKindUpgrade(t *testing.T) {
	runOnKind(t, "testdata/kind-upgrade")
}

// TestKindAtLength runs the known faults, and what users can add to a cluster or leave of one.
func TestKindAtLength(t *testing.T) {
	runOnKind(t, "testdata/kind")
}

// runOnKind hands scripts the cache, and all by which a client finds its engine.
func runOnKind(t *testing.T, dir string) {
	options, err := binaries.FromEnv()
	if err != nil {
		t.Fatal(err)
	}
	runScripts(t, dir, func(env *testscript.Env) {
		env.Setenv("SWITCHBACK_CACHE", options.CacheDir)
		for _, variable := range os.Environ() {
			name, value, _ := strings.Cut(variable, "=")
			for _, prefix := range []string{"SWITCHBACK_", "KIND_", "DOCKER_", "CONTAINER", "XDG_", "HOME"} {
				if strings.HasPrefix(name, prefix) {
					env.Setenv(name, value)
				}
			}
		}
	})
}
