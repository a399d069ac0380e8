//go:build !unit

package main

import "testing"

func TestClusters(t *testing.T) { runOnClusters(t, "testdata/clusters") }

// TestHardship fills disks, which needs user namespaces, and crowds the machine.
func TestHardship(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes minutes")
	}
	runOnClusters(t, "testdata/hardship")
}

// runOnClusters fills the cache first, because a script's environment is too bare for that.

func TestGates(t *testing.T) {
	if testing.Short() {
		t.Skip("it surveys every field with all gates on and off")
	}
	runOnClusters(t, "testdata/gates")
}
