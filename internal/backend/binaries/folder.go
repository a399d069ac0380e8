package binaries

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
)

// versionDeadline is how long a program may take to print its version.
const versionDeadline = 30 * time.Second

// resolveFolder asks a build's control plane for its version, on which the three programs must agree.
func resolveFolder(ctx context.Context, folder string, on platform) (clusters.Release, error) {
	dir, err := filepath.Abs(folder)
	if err != nil {
		return clusters.Release{}, err
	}
	if _, err := os.ReadDir(dir); err != nil {
		return clusters.Release{}, fmt.Errorf("%s is not a folder of binaries: %w", folder, err)
	}
	release := clusters.Release{Dir: dir}
	for _, name := range []string{apiServer.name, "kube-controller-manager", "kube-scheduler"} {
		path, _, err := locate(dir, target{programs[name], on})
		if err != nil {
			return clusters.Release{}, err
		}
		v, err := askVersion(ctx, path)
		if err != nil {
			return clusters.Release{}, err
		}
		if release.Version != "" && release.Version != v.String() {
			const mixed = "%s mixes builds: %s is %s, but %s is %s; build them together"
			return clusters.Release{}, fmt.Errorf(mixed, folder, apiServer.name, release.Version, name, v)
		}
		release.Version = v.String()
	}
	return release, nil
}

func askVersion(ctx context.Context, path string) (version.Version, error) {
	output, err := command{path: path, args: []string{"--version"}, deadline: versionDeadline}.run(ctx)
	if err != nil {
		return version.Version{}, fmt.Errorf("ask %s for its version: %w", path, err)
	}
	printed := strings.TrimSpace(string(output))
	v, err := version.Parse(strings.TrimPrefix(printed, "Kubernetes "))
	if err != nil || v.Major == 0 || v.Patch == version.AnyPatch {
		const remedy = "build it with make in a checkout that has its git tags, or set KUBE_GIT_VERSION"
		return v, fmt.Errorf("%s gives its version as %.80q: %s", path, printed, remedy)
	}
	if err := kubernetes.checkSupported(v); err != nil {
		return v, fmt.Errorf("%s: %w", path, err)
	}
	return v, nil
}

// layouts lists where a program may be: in the folder itself, or where an unpacked server archive,
// make, or build/run.sh has it. The folder may be a checkout or its _output.
func layouts(on platform) []string {
	built := filepath.Join("bin", on.os, on.arch)
	places := []string{".", built, "bin", "server/bin", "kubernetes/server/bin"}
	for _, output := range []string{"_output", "."} {
		places = append(places, filepath.Join(output, "local", built), filepath.Join(output, "dockerized", built))
	}
	return append(places, "_output/bin")
}

func locate(dir string, t target) (string, os.FileInfo, error) {
	for _, place := range layouts(t.platform) {
		path := filepath.Join(dir, place, t.name)
		info, err := os.Stat(path)
		if err != nil || info.IsDir() {
			continue
		}
		if !isExecutable(info) {
			return "", nil, fmt.Errorf("%s is not executable: run chmod +x on it", path)
		}
		return path, info, nil
	}
	remedy := "put one there"
	if t.project == kubernetes {
		remedy = fmt.Sprintf("build it with make WHAT=cmd/%s, or copy one there", t.name)
	}
	return "", nil, fmt.Errorf("%s holds no %s, nor do its bin and _output folders: %s", dir, t.name, remedy)
}

// fileState changes when a file is rebuilt.
type fileState struct {
	path           string
	size, modified int64
}

// fromFolder uses a program of the user's own build where it lies.
func (s *Store) fromFolder(t target, release clusters.Release) (Binary, error) {
	dir, err := filepath.Abs(release.Dir)
	if err != nil {
		return Binary{}, err
	}
	path, info, err := locate(dir, t)
	if err != nil {
		return Binary{}, err
	}
	digest, err := s.digests.get(fileState{path, info.Size(), info.ModTime().UnixNano()}, func() (string, error) { return digestOf(path) })
	if err != nil {
		return Binary{}, fmt.Errorf("read %s of your build: %w", t.name, err)
	}
	return Binary{Program: t.name, Version: release.Version, Source: Folder, Digest: digest, Path: path}, nil
}
