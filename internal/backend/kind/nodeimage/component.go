package nodeimage

import (
	"context"
	"fmt"
	"os"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
)

// component assembles a stand-in for a published image, from our binaries and the node image's libraries.
// It bears the published name, so it goes only into nodes, never into the user's engine.
func (s *Store) component(ctx context.Context, image Image, release clusters.Release, archive Archive, tag string) (string, error) {
	program, base := archive.Program(), "runtime.sh"
	config := v1.Config{Env: []string{searchPath}}
	var binary string
	var err error
	switch program {
	case "busybox":
		base, config.Cmd = "busybox.sh", []string{"sh"}
	case "pause":
		config.Entrypoint = []string{"sh", "-c", script("pause.sh"), program}
	case "coredns":
		config.Entrypoint = []string{"sh", "-c", script("coredns.sh"), program}
		binary, err = s.Binaries.Path(ctx, program, clusters.Release{})
	case "etcd":
		binary, err = s.etcd(ctx, tag)
	default:
		binary, err = s.Binaries.Path(ctx, program, release)
	}
	if err != nil {
		return "", err
	}
	libraries, err := s.runScript(ctx, image, script(base))
	if err != nil {
		return "", err
	}
	if len(libraries) == 0 {
		s.note("%s cannot be had, so pods that use it will not start unless it is loaded", archive.Name)
		return "", nil
	}
	var build string
	if binary != "" {
		if build, err = fingerprint(binary); err != nil {
			return "", err
		}
	}
	file := "images/" + program + "-" + key(archive.Name, build, image.id, script(base), strings.Join(config.Entrypoint, " ")) + ".tar"
	return s.cached(ctx, file, func(temp string) error {
		s.doing("assembling %s", archive.Name)
		if binary == "" {
			return writeImage(temp, archive.Name, config, libraries)
		}
		content, err := os.ReadFile(binary)
		if err != nil {
			return err
		}
		top, err := layer(entry{"/usr/local/bin/" + program, content})
		if err != nil {
			return err
		}
		return writeImage(temp, archive.Name, config, libraries, top)
	})
}

// etcd returns the newest etcd of the minor in an image's tag, such as 3.5.21-0.
func (s *Store) etcd(ctx context.Context, tag string) (string, error) {
	v, err := version.Parse(tag)
	if err != nil {
		return "", fmt.Errorf("read etcd's version from its tag: %w", err)
	}
	return s.Binaries.Path(ctx, "etcd", clusters.Release{Version: v.Series().String()})
}
