package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/internal/backend/kind/engine"
	"github.com/switchback-k8s/switchback/internal/base/files"
)

func (a *app) cleanCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "clean",
		Short: "Remove the kind clusters and working folders that killed runs left",
		Long: `Clean removes only what Switchback made on this host, and only if the process that
made it is gone. Runs under way, kept clusters, other kind clusters, results and the cache stay.`,
		Example: `  switchback clean`,
		Args:    cobra.NoArgs,
	}
	var engineName string
	engineFlag(command, &engineName, "look only in this container engine (default: all that answer)")
	command.RunE = action(func(ctx context.Context, _ []string) error {
		engines, err := engine.Candidates(engineName)
		if err != nil {
			return usage(err)
		}
		var errs []error
		count := 0
		removed := func(what string, names []string, err error) {
			errs, count = append(errs, err), count+len(names)
			for _, name := range names {
				errs = append(errs, a.printf("removed %s %s", what, name))
			}
		}
		for _, e := range engines {
			if err := e.Ping(ctx); err == nil {
				clusters, err := engine.Sweep(ctx, e)
				removed(string(e)+" cluster", clusters, err)
			} else if engineName != "" {
				errs = append(errs, err)
			}
		}
		folders, err := files.Sweep()
		removed("folder", folders, err)
		if all := listKeepers(); len(all) > 0 {
			a.display.Say(describeKept(all))
		}
		if err := errors.Join(errs...); err != nil || count > 0 {
			return err
		}
		return a.printf("nothing to remove")
	})
	return command
}
