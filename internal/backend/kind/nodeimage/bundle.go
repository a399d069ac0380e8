package nodeimage

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/kube"
)

// crictlRelease serves every kubeadm that calls crictl.
var crictlRelease = clusters.Release{Version: "1.34"}

// Bundle is what a node needs to run one release.
type Bundle struct {
	// Programs is the folder, as nodes see it, that holds kubeadm, kubelet and kubectl; and crictl if the node needs it.
	Programs string
	// VersionFile is the host's path of a file that tells kind the release.
	VersionFile string
	Images      []Archive
}

// Archive is a container image.
type Archive struct {
	// Name is the image's full name.
	Name string
	// Path is as nodes see it. It is empty if the node image holds the image.
	Path string
}

// Program is the last part of the image's repository, such as "kube-apiserver".
func (a Archive) Program() string {
	program, _, _ := strings.Cut(path.Base(a.Name), ":")
	return program
}

// ControlPlane reports whether only control planes run the image.
func (a Archive) ControlPlane() bool {
	return a.Program() == "etcd" || a.Kubernetes() && a.Program() != "kube-proxy"
}

// Kubernetes reports whether the image is built from Kubernetes' own source.
func (a Archive) Kubernetes() bool {
	return strings.HasPrefix(a.Program(), "kube-")
}

// Bundle gets a release ready for nodes of an image. It has the images that the release's own kubeadm names.
func (s *Store) Bundle(ctx context.Context, image Image, release clusters.Release) (Bundle, error) {
	folder, err := s.programs(ctx, image, release)
	if err != nil {
		return Bundle{}, err
	}
	bundle := Bundle{Programs: path.Join(Mount, folder), VersionFile: filepath.Join(s.Dir, folder, "version")}
	listed, err := s.runScript(ctx, image, bundle.Programs+"/kubeadm config images list --kubernetes-version v"+release.Version)
	if err != nil {
		return Bundle{}, err
	}
	names := append(strings.Fields(string(listed)), kube.IdleImage)
	if image.Assembled {
		names = append(names, assembledPause)
	}
	var assembled []string
	for _, imageName := range names {
		archive := Archive{Name: imageName}
		// kind's images leave out kubeadm's pause image, in favour of containerd's.
		if !image.Holds(release) || archive.Program() == "pause" || imageName == kube.IdleImage {
			file, pulled, err := s.archive(ctx, image, release, archive)
			if err != nil {
				return Bundle{}, fmt.Errorf("get image %s: %w", imageName, err)
			}
			if file == "" {
				continue
			}
			if archive.Path = path.Join(Mount, "images", filepath.Base(file)); !pulled {
				assembled = append(assembled, archive.Program())
			}
		}
		bundle.Images = append(bundle.Images, archive)
	}
	if len(assembled) > 0 {
		slices.Sort(assembled)
		s.note("images for %s assembled from binaries, not pulled: %s", release.Version, strings.Join(slices.Compact(assembled), ", "))
	}
	return bundle, nil
}

// programs puts a release's node programs into a folder of the store, and returns its relative path.
func (s *Store) programs(ctx context.Context, image Image, release clusters.Release) (string, error) {
	v, err := version.Parse(release.Version)
	if err != nil {
		return "", err
	}
	wanted := map[string]clusters.Release{"kubeadm": release, "kubelet": release, "kubectl": release}
	if image.Assembled && !v.AtLeast(1, 31) {
		wanted["crictl"] = crictlRelease
	}
	sources := map[string]string{}
	var builds []string
	for _, program := range slices.Sorted(maps.Keys(wanted)) {
		if sources[program], err = s.Binaries.Path(ctx, program, wanted[program]); err != nil {
			return "", err
		}
		build, err := fingerprint(sources[program])
		if err != nil {
			return "", err
		}
		builds = append(builds, build)
	}
	folder := "releases/" + release.Version + "-" + key(builds...)
	_, err = s.cached(ctx, folder, func(temp string) error {
		if err := os.Mkdir(temp, 0o755); err != nil {
			return err
		}
		for program, source := range sources {
			content, err := os.ReadFile(source)
			if err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(temp, program), content, 0o755); err != nil {
				return err
			}
		}
		return os.WriteFile(filepath.Join(temp, "version"), []byte("v"+release.Version), 0o644)
	})
	return folder, err
}

// archive returns the file of an image: the published one where it can be had, and else one of our own.
// The path is empty for an image that a cluster can start without, and that can be had in neither way.
func (s *Store) archive(ctx context.Context, image Image, release clusters.Release, archive Archive) (file string, pulled bool, err error) {
	tag, err := name.NewTag(archive.Name)
	if err != nil {
		return "", false, err
	}
	ownBuild := archive.Name == assembledPause || archive.Kubernetes() && release.Dir != ""
	entry := "images/" + archive.Program() + "-" + key(archive.Name) + ".tar"
	if !ownBuild && (exists(filepath.Join(s.Dir, entry)) || s.Registry.has(ctx, tag) == nil) {
		file, err = s.cached(ctx, entry, func(temp string) error {
			s.doing("pulling %s", archive.Name)
			return pull(ctx, tag, temp)
		})
		return file, true, err
	}
	file, err = s.component(ctx, image, release, archive, tag.TagStr())
	return file, false, err
}
