package cli

import (
	"context"
	"os"
	"runtime"
	"slices"

	"github.com/switchback-k8s/switchback/internal/backend"
	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/backend/kind/engine"
	"github.com/switchback-k8s/switchback/internal/cli/container"
)

// elsewhere ends a command that has started nothing, so that all of it is done again in a container.
type elsewhere struct{ engine, artifacts string }

func (*elsewhere) Error() string { return "the local backend is to run in a container" }

// place returns an *elsewhere for a backend that is not to run in this process.
func (r *runs) place(name string) error {
	onHost := backend.Named(name).OnHost
	switch {
	case !r.starts:
		return nil
	case !onHost && r.backends.inContainer:
		return usagef("only the local backend runs in Switchback's container: "+
			"give what needs %s a command of its own, without --in-container", name)
	case onHost && container.Entrance() == "" && (r.backends.inContainer || runtime.GOOS != "linux"):
		return &elsewhere{r.backends.options.Engine, r.options.Artifacts}
	}
	return nil
}

func (e *elsewhere) run(ctx context.Context) error {
	options, err := binaries.FromEnv()
	if err != nil {
		return usage(err)
	}
	found, err := engine.Find(ctx, e.engine)
	if err != nil {
		return &exitError{statusInconclusive, err}
	}
	args := slices.Clone(os.Args[1:])
	end := len(args)
	if i := slices.Index(args, "--"); i >= 0 {
		end = i
	}
	status, err := container.Run(ctx, found, container.Command{
		Args: slices.Insert(args, end, "--in-container"), Cache: options.CacheDir, Artifacts: e.artifacts,
		Terminal: isTerminal(os.Stdin) && isTerminal(os.Stdout) && isTerminal(os.Stderr),
	})
	return passOn(status, err)
}
