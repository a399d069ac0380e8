package nodeimage

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/switchback-k8s/switchback/internal/backend/binaries"
)

// registryTimeout is how long a registry may take to answer before it counts as out of reach.
const registryTimeout = 20 * time.Second

// errUnpublished means that the registry answered, and has no such image.
var errUnpublished = errors.New("the registry has no such image")

// Registry reads public image registries, and gives up on each at its first failure to answer.
type Registry struct {
	// Offline keeps it from contacting any.
	Offline bool

	unreachable map[string]error
}

// query sends a short request to a repository's registry.
func (r *Registry) query(ctx context.Context, repository name.Repository, request func([]remote.Option) error) error {
	if r.Offline {
		return errors.New("image registries are switched off")
	}
	host := repository.RegistryStr()
	if err := r.unreachable[host]; err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, registryTimeout)
	defer cancel()
	err := request(remoteOptions(ctx))
	if err == nil {
		return nil
	}
	if answer, ok := errors.AsType[*transport.Error](err); ok && answer.StatusCode == http.StatusNotFound {
		return errUnpublished
	}
	if r.unreachable == nil {
		r.unreachable = map[string]error{}
	}
	r.unreachable[host] = fmt.Errorf("cannot reach %s: %w", host, err)
	return r.unreachable[host]
}

func (r *Registry) tags(ctx context.Context, repository string) (tags []string, err error) {
	parsed, err := name.NewRepository(repository)
	if err != nil {
		return nil, err
	}
	err = r.query(ctx, parsed, func(options []remote.Option) (err error) {
		tags, err = remote.List(parsed, options...)
		return err
	})
	return tags, err
}

// has returns nil if the image can be pulled, and else why not.
func (r *Registry) has(ctx context.Context, image name.Tag) error {
	return r.query(ctx, image.Context(), func(options []remote.Option) error {
		_, err := remote.Head(image, options...)
		return err
	})
}

// pull writes an image to an archive.
func pull(ctx context.Context, image name.Tag, path string) error {
	pulled, err := remote.Image(image, remoteOptions(ctx)...)
	if err == nil {
		err = tarball.WriteToFile(path, image, pulled)
	}
	if err != nil {
		return fmt.Errorf("pull %s: %w", image, err)
	}
	return nil
}

func remoteOptions(ctx context.Context) []remote.Option {
	return []remote.Option{
		remote.WithContext(ctx),
		remote.WithAuthFromKeychain(authn.DefaultKeychain),
		remote.WithPlatform(v1.Platform{OS: "linux", Architecture: runtime.GOARCH}),
	}
}

// Offline reports whether the user has ruled out the official sources, of which image registries are one.
func Offline(options binaries.Options) bool {
	return !slices.Contains(options.Sources, binaries.Official)
}
