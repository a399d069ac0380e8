package nodeimage

import (
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
)

// serve starts a registry on loopback, and returns it with the name of a repository that has the tags.
func serve(t *testing.T, tags ...string) (*httptest.Server, string) {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	repository := server.Listener.Addr().String() + "/kube-proxy"
	for _, tag := range tags {
		image, err := random.Image(64, 1)
		if err == nil {
			err = remote.Write(parseTag(t, repository+":"+tag), image)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return server, repository
}

func parseTag(t *testing.T, text string) name.Tag {
	tag, err := name.NewTag(text)
	if err != nil {
		t.Fatal(err)
	}
	return tag
}

func TestNearestPublishedImage(t *testing.T) {
	_, repository := serve(t, "v1.31.9", "v1.33.1", "v1.33.4", "v1.33.7", "v1.34.0", "v1.34.2", "v1.35.0-rc.1", "latest")
	for want, tag := range map[string]string{
		"1.33.4": "v1.33.4", "1.33.5": "v1.33.4", "1.33.6": "v1.33.7", "1.34.1": "v1.34.2",
		"1.35.0-alpha.1.7+4f2c": "v1.34.2", "1.24.3": "v1.31.9",
	} {
		if got, err := new(Registry).nearest(t.Context(), repository, nil, version.MustParse(want)); err != nil || got != tag {
			t.Errorf("%s: got %s, %v; want %s", want, got, err, tag)
		}
	}
}

func TestWithoutARegistryOnlyAHeldImageOfTheSameMinorServes(t *testing.T) {
	server, repository := serve(t, "v1.34.3")
	held := []string{"v1.33.1", "<none>"}
	check := func(r *Registry, reason string) {
		t.Helper()
		if got, err := r.nearest(t.Context(), repository, held, version.MustParse("1.33.4")); err != nil || got != "v1.33.1" {
			t.Errorf("got %s, %v", got, err)
		}
		_, err := r.nearest(t.Context(), repository, held, version.MustParse("1.34.3"))
		if err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %q", err, reason)
		}
	}
	check(&Registry{Offline: true}, "switched off")
	server.Close()
	check(&Registry{}, "cannot reach "+server.Listener.Addr().String())
}

func TestAPublishedImageIsPulledOnce(t *testing.T) {
	server, repository := serve(t, "v1.34.3")
	store := &Store{Dir: t.TempDir(), Registry: &Registry{}, Report: func(clusters.Event) {}}
	if err := store.Registry.has(t.Context(), parseTag(t, repository+":v1.34.4")); !errors.Is(err, errUnpublished) {
		t.Errorf("a missing tag gives %v", err)
	}
	archive := Archive{Name: repository + ":v1.34.3"}
	for range 2 {
		file, pulled, err := store.archive(t.Context(), Image{}, clusters.Release{Version: "1.34.3"}, archive)
		if err != nil || !pulled {
			t.Fatalf("pulled %t: %v", pulled, err)
		}
		if _, err := tarball.ImageFromPath(file, new(parseTag(t, archive.Name))); err != nil {
			t.Error(err)
		}
		server.Close()
	}
}
