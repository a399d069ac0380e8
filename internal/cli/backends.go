package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/clusters/kind"
	"github.com/switchback-k8s/switchback/clusters/local"
	"github.com/switchback-k8s/switchback/internal/engine"
	"github.com/switchback-k8s/switchback/internal/kindconfig"
)

// backendFlags choose a backend and set it up. No other file of the command line makes one.
type backendFlags struct {
	name    string
	options kind.Options
	// kind is shared by all runs, so that they fetch its images once.
	kind clusters.Backend
}

func (b *backendFlags) register(command *cobra.Command) {
	backendFlag(command, &b.name, "where clusters run (default: local, or kind for a scenario that requires containers)")
	engineFlag(command, &b.options.Engine, "the container engine for kind (default: the first that answers)")
	flags := command.Flags()
	flags.StringVar(&b.options.NodeImage, "node-image", "", "kind's node `image` (default: the published one of the first version)")
	flags.StringVar(&b.options.Config, "kind-config", "", "kind configuration `file` with patches and settings for every cluster")
	flags.StringArrayVar(&b.options.Images, "load-image", nil, "`image` in the engine, or .tar archive, to load into kind's nodes; may be repeated")
}

func backendFlag(command *cobra.Command, value *string, help string) {
	choiceFlag(command, value, "backend", []string{"local", "kind"}, help)
}

func engineFlag(command *cobra.Command, value *string, help string) {
	choiceFlag(command, value, "engine", []string{string(engine.Docker), string(engine.Podman)}, help)
}

// choose gives the backend for a scenario's requirements. The runner refuses one that cannot meet them.
// Without --backend, any of kind's own flags chooses kind.
func (b *backendFlags) choose(requires []string) (clusters.Backend, error) {
	forKind := b.repeat()
	switch {
	case b.name == "local" && len(forKind) > 0:
		return nil, usagef("%s is for --backend kind", forKind[0])
	case b.name == "local", b.name == "" && len(forKind) == 0 && !slices.Contains(requires, "containers"):
		return local.New(), nil
	case b.kind == nil:
		if _, err := kindconfig.Load(b.options.Config); err != nil {
			return nil, usage(err)
		}
		b.kind = kind.New(b.options)
	}
	return b.kind, nil
}

// repeat gives the flags, other than --backend, that a repeat of the run needs.
func (b *backendFlags) repeat() []string {
	var words []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, flag, value)
			}
		}
	}
	add("--engine", b.options.Engine)
	add("--node-image", b.options.NodeImage)
	add("--kind-config", b.options.Config)
	add("--load-image", b.options.Images...)
	return words
}

// replayer starts an apiserver on a copy of the data, whichever backend holds the cluster.
func replayer() clusters.Replayer {
	return local.New()
}
