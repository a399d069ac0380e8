package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/clusters/kind"
	"github.com/switchback-k8s/switchback/internal/backend"
	"github.com/switchback-k8s/switchback/internal/backend/kind/engine"
	"github.com/switchback-k8s/switchback/internal/backend/kind/kindconfig"
	"github.com/switchback-k8s/switchback/reports"
)

// backendFlags choose a backend and set it up. No other file of the command line makes one.
type backendFlags struct {
	name    string
	options kind.Options
	// inContainer makes options.Engine the engine of the local backend's container.
	inContainer bool
	// kind is shared by all runs, so that they fetch its images once.
	kind clusters.Backend
}

func (b *backendFlags) registerChoice(command *cobra.Command) {
	backendFlag(command, &b.name, "where clusters run (default: local, or kind for a scenario that requires containers)")
}

func (b *backendFlags) registerSetup(command *cobra.Command) {
	engineFlag(command, &b.options.Engine, "the container engine (default: the first that answers)")
	flags := command.Flags()
	flags.StringVar(&b.options.NodeImage, "node-image", "", "kind's node `image` (default: the published one of the first version)")
	flags.StringVar(&b.options.Config, "kind-config", "", "kind configuration `file` with patches and settings for every cluster")
	flags.StringArrayVar(&b.options.Images, "load-image", nil,
		"`image` in the engine, or .tar archive, to load into kind's nodes; may be repeated")
}

func backendFlag(command *cobra.Command, value *string, help string) {
	choiceFlag(command, value, "backend", backend.Names(), help)
}

func engineFlag(command *cobra.Command, value *string, help string) {
	choiceFlag(command, value, "engine", []string{string(engine.Docker), string(engine.Podman)}, help)
}

// forced names the backend that the flags choose, if any. Without --backend, any of kind's own flags chooses kind.
func (b *backendFlags) forced() (string, error) {
	switch given := b.kindFlag(); {
	case given == "":
		return b.name, nil
	case b.name != "" && b.name != "kind":
		return "", usagef("%s is for --backend kind", given)
	}
	return "kind", nil
}

// named makes a backend. The empty name gives the default one.
func (b *backendFlags) named(name string) (clusters.Backend, error) {
	if name != "kind" {
		return backend.Named(name).New(kind.Options{}), nil
	}
	if b.kind == nil {
		if _, err := kindconfig.Load(b.options.Config); err != nil {
			return nil, usage(err)
		}
		b.kind = kind.New(b.options)
	}
	return b.kind, nil
}

// setDefaults fills in what the flags leave open.
func (b *backendFlags) setDefaults(setup reports.KindSetup) {
	b.options.NodeImage, b.options.Config = cmp.Or(b.options.NodeImage, setup.NodeImage), cmp.Or(b.options.Config, setup.Config)
	if b.options.Images == nil {
		b.options.Images = setup.Images
	}
}

// kindFlag names one of kind's own flags that was given, if any was.
func (b *backendFlags) kindFlag() string {
	switch o := b.options; {
	case o.Engine != "" && !b.inContainer:
		return "--engine"
	case o.NodeImage != "":
		return "--node-image"
	case o.Config != "":
		return "--kind-config"
	case len(o.Images) > 0:
		return "--load-image"
	}
	return ""
}
