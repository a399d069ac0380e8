package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/clusters/local"
)

// backendFlags choose a backend and set it up. No other file of the command line knows one.
type backendFlags struct {
	name string
}

var backendNames = []string{"local"}

func (b *backendFlags) register(command *cobra.Command) {
	choiceFlag(command, &b.name, "backend", backendNames, "where clusters run (default: local, or kind for a scenario that requires containers)")
}

// choose gives the backend for a scenario's requirements. The runner refuses one that cannot meet them.
func (b *backendFlags) choose(requires []string) (clusters.Backend, error) {
	if b.name == "" && slices.Contains(requires, "containers") {
		return nil, usagef("the scenario requires containers, which no backend of this build runs")
	}
	return local.New(), nil
}

// repeat gives the flags, other than --backend, that a repeat of the run needs.
func (b *backendFlags) repeat() []string {
	return nil
}

// replayer starts an apiserver on a copy of the data, whichever backend holds the cluster.
func replayer() clusters.Replayer {
	return local.New()
}
