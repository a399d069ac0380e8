package nodeimage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
)

// published is the repository of kind's own node images.
const published = "docker.io/kindest/node"

// CNIManifest is where kind's images keep their pod network.
const CNIManifest = "/kind/manifests/default-cni.yaml"

// Image is a node image that the engine holds.
type Image struct {
	Name string
	// Version is that of the Kubernetes inside. It is empty if there is none.
	Version string
	// Assembled is whether the image is ours. It then brings no pod network.
	Assembled bool

	id string
}

// Holds reports whether a node of this image can run a release as it is.
func (i Image) Holds(release clusters.Release) bool {
	return release.Dir == "" && release.Version == i.Version
}

// Image returns the node image for clusters that start at a release. That is the user's, if named;
// else kind's published one, or the nearest to it; else one assembled from Debian's packages.
func (s *Store) Image(ctx context.Context, name string, release clusters.Release) (Image, error) {
	if name == "" {
		var err error
		if name, err = s.choose(ctx, release); err != nil {
			return Image{}, err
		}
	}
	if !s.Engine.HasImage(ctx, name) {
		if s.Registry.Offline {
			return Image{}, fmt.Errorf("%s has no image %s, and image registries are switched off: load it first", s.Engine, name)
		}
		s.doing("pulling %s", name)
		if _, err := s.Engine.Run(ctx, "pull", name); err != nil {
			return Image{}, fmt.Errorf("get node image %s: %w", name, err)
		}
	}
	image, err := s.inspect(ctx, name)
	if err != nil {
		return Image{}, err
	}
	if image.Holds(release) {
		s.note("node image %s on %s", name, s.Engine)
	} else {
		s.note("node image %s on %s, with Kubernetes %s layered onto it", name, s.Engine, release.Version)
	}
	return image, nil
}

func (s *Store) choose(ctx context.Context, release clusters.Release) (string, error) {
	want, err := version.Parse(release.Version)
	if err != nil {
		return "", err
	}
	local, err := s.Engine.Fields(ctx, "images", "--format={{.Tag}}", strings.TrimPrefix(published, "docker.io/"))
	if err != nil {
		return "", err
	}
	tag, unreachable := s.Registry.nearest(ctx, published, local, want)
	if unreachable == nil {
		return published + ":" + tag, nil
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	s.note("the node image is assembled from Debian's packages, because kind's cannot be had: %v", unreachable)
	return s.assemble(ctx)
}

// nearest picks the tag to start from. Where the registry is out of reach, a tag that the
// engine already holds serves if it is of the right minor.
func (r *Registry) nearest(ctx context.Context, repository string, local []string, want version.Version) (string, error) {
	if exact := "v" + want.String(); slices.Contains(local, exact) {
		return exact, nil
	}
	tags, err := r.tags(ctx, repository)
	var candidates []version.Version
	for _, tag := range append(tags, local...) {
		v, bad := version.Parse(tag)
		isRelease := bad == nil && v.Suffix == "" && v.Patch != version.AnyPatch && tag == "v"+v.String()
		if isRelease && (err == nil || v.Series() == want.Series()) {
			candidates = append(candidates, v)
		}
	}
	if len(candidates) == 0 {
		return "", cmp.Or(err, errUnpublished)
	}
	distance := func(v version.Version) []int {
		if v.Series() == want.Series() {
			return []int{0, max(v.Patch-want.Patch, want.Patch-v.Patch), -v.Patch}
		}
		return []int{max(v.Minor-want.Minor, want.Minor-v.Minor), -v.Minor, -v.Patch}
	}
	best := slices.MinFunc(candidates, func(a, b version.Version) int { return slices.Compare(distance(a), distance(b)) })
	return "v" + best.String(), nil
}

func (s *Store) inspect(ctx context.Context, name string) (Image, error) {
	id, err := s.Engine.Run(ctx, "image", "inspect", "--format={{.Id}}", name)
	if err != nil {
		return Image{}, err
	}
	image := Image{Name: name, id: strings.TrimPrefix(strings.TrimSpace(string(id)), "sha256:")}
	out, err := s.runScript(ctx, image, fmt.Sprintf("if [ -f %s ]; then echo assembled; else cat /kind/version; fi", assembledMark))
	if err != nil {
		return Image{}, fmt.Errorf("%w (a node image is one that \"kind build node-image\" makes)", err)
	}
	if answer := strings.TrimSpace(string(out)); answer == "assembled" {
		image.Assembled = true
	} else {
		image.Version = strings.TrimPrefix(answer, "v")
	}
	return image, nil
}
