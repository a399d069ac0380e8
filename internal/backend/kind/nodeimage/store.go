// Package nodeimage gets kind's nodes what they run: a node image, and for each release
// of Kubernetes a bundle of programs and component images.
//
// Nodes mount the Store's folder, and take up a release by linking its programs and importing
// its images. That serves a node's start and its upgrades alike, on any node image.
package nodeimage

import (
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/kind/engine"
)

// Mount is where nodes see a Store's folder.
const Mount = "/switchback"

//go:embed files
var files embed.FS

// Store fetches and builds into a folder that several processes may share.
// One Store is not safe for concurrent use.
type Store struct {
	// Dir is an absolute path.
	Dir      string
	Engine   engine.Engine
	Binaries clusters.Binaries
	Registry *Registry
	Report   func(clusters.Event)
}

// DirIn returns the store's folder in Switchback's cache.
func DirIn(cache string) (string, error) {
	return filepath.Abs(filepath.Join(cache, "kind"))
}

// cached returns the path of a file or folder in the store. If it is missing, build makes it at another
// path, under a lock, so that neither a killed process nor a parallel one leaves half of it.
func (s *Store) cached(ctx context.Context, name string, build func(temp string) error) (string, error) {
	path := filepath.Join(s.Dir, name)
	if exists(path) {
		return path, nil
	}
	unlock, err := lock(ctx, path)
	if err != nil {
		return "", err
	}
	defer unlock()
	if exists(path) {
		return path, nil
	}
	temp := path + ".draft"
	if err := os.RemoveAll(temp); err != nil {
		return "", err
	}
	defer os.RemoveAll(temp)
	if err := build(temp); err != nil {
		return "", err
	}
	return path, os.Rename(temp, path)
}

// runScript returns what a script prints in a container of the image, and remembers it.
func (s *Store) runScript(ctx context.Context, image Image, script string) ([]byte, error) {
	path, err := s.cached(ctx, "outputs/"+key(image.id, script), func(temp string) error {
		out, err := s.Engine.Run(ctx, "run", "--rm", "--network=none", "--log-driver=none", "--security-opt=label=disable",
			"--volume="+s.Dir+":"+Mount+":ro", "--entrypoint=sh", image.Name, "-c", script)
		if err != nil {
			return fmt.Errorf("look into node image %s: %w", image.Name, err)
		}
		return os.WriteFile(temp, out, 0o644)
	})
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func (s *Store) doing(format string, args ...any) {
	s.Report(clusters.Event{Doing: fmt.Sprintf(format, args...)})
}

func (s *Store) note(format string, args ...any) {
	s.Report(clusters.Event{Note: fmt.Sprintf(format, args...)})
}

func lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file := flock.New(path + ".lock")
	if _, err := file.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = file.Unlock() }, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// key names a thing by all that goes into it.
func key(parts ...string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// fingerprint tells builds of a program apart without reading them.
func fingerprint(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(info.Name(), info.Size(), info.ModTime().Unix()), nil
}

// script returns an embedded script.
func script(name string) string {
	content, err := files.ReadFile("files/" + name)
	if err != nil {
		panic(err)
	}
	return string(content)
}
