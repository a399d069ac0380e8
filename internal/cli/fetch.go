package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/batch"
)

func (a *app) fetchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "fetch VERSION...",
		Short: "Fill the cache, so that runs need no network",
		Long: `Fetch gets all that a backend needs for clusters of the given Kubernetes versions, with
the etcd that kubeadm pairs with each, and kubectl.`,
		Example: `  switchback fetch 1.33 1.34.3
  SWITCHBACK_CACHE=/srv/cache SWITCHBACK_SOURCES=conda,gomod switchback fetch 1.34`,
		Args:              needs("a Kubernetes version, such as 1.34"),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var backends backendFlags
	backends.registerChoice(command)
	backends.registerSetup(command)
	command.RunE = action(func(ctx context.Context, args []string) error {
		for _, text := range args {
			if _, err := version.ParseSpec(text); err != nil {
				return usage(err)
			}
		}
		store, err := batch.Store(a.display)
		if err != nil {
			return usage(err)
		}
		name, err := backends.forced()
		if err != nil {
			return err
		}
		backend, err := backends.named(name)
		if err != nil {
			return err
		}
		for _, text := range args {
			apiserver, err := a.fetch(ctx, store, backend, text)
			if err != nil {
				return fmt.Errorf("fetch %s: %w", text, err)
			}
			if err := a.printf("%s is ready for %s (source: %s)", apiserver.Version, backend.Traits().Name, apiserver.Source); err != nil {
				return err
			}
		}
		return nil
	})
	return command
}

// fetch returns the release's apiserver.
func (a *app) fetch(ctx context.Context, store *binaries.Store, backend clusters.Backend, text string) (binaries.Binary, error) {
	task := a.display.Start("fetch " + text)
	defer task.End()
	release, err := store.Resolve(ctx, text)
	if err != nil {
		return binaries.Binary{}, err
	}
	spec := clusters.Spec{Release: release, ControlPlanes: 1, Binaries: store, Report: func(event clusters.Event) {
		if event.Doing != "" {
			task.Detail(event.Doing)
		}
	}}
	if err := backend.Prepare(ctx, spec); err != nil {
		return binaries.Binary{}, err
	}
	if _, err := store.ForHost().Get(ctx, "kubectl", release); err != nil {
		return binaries.Binary{}, err
	}
	return store.Get(ctx, "kube-apiserver", release)
}
