package backend

import (
	"testing"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/clusters/kind"
	"github.com/switchback-k8s/switchback/clusters/local"
)

func TestTheLightestBackendThatSuitsIsChosen(t *testing.T) {
	got := [...]string{Default(nil), Default([]string{"containers"}), ForSnapshots(), Named("").Traits().Name, Named("kind").Traits().Name}
	if want := [...]string{"local", "kind", "local", "local", "kind"}; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyThePlainLocalBackendCachesTwins(t *testing.T) {
	type wrapper struct{ clusters.Backend }
	if !CachesTwins(local.New()) || CachesTwins(wrapper{local.New()}) || CachesTwins(kind.New(kind.Options{})) {
		t.Error("want twins cached for local, and neither for a wrapper around it nor for kind")
	}
}
