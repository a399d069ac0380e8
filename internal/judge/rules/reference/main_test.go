package main

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/switchback-k8s/switchback/internal/judge/rules"
)

func TestThePageIsUpToDate(t *testing.T) {
	written, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(written), page(rules.All())); diff != "" {
		t.Errorf("docs/rules.md is out of date; run make generate (-written +wanted):\n%s", diff)
	}
}
