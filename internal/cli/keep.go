package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/run/runner"
)

// keepFlags say whether a run's cluster stays up.
type keepFlags struct {
	flags *pflag.FlagSet
	keep  bool
}

func newKeepFlags(command *cobra.Command, until *string) *keepFlags {
	k := &keepFlags{flags: command.Flags()}
	k.flags.StringVar(until, "until", "", "end the path after the `step` with this id or number, and keep the cluster unless --keep=false")
	k.flags.BoolVar(&k.keep, "keep", false, "leave the cluster up, and say how to reach it and to stop it")
	return k
}

func (k *keepFlags) wanted() bool {
	return k.keep || k.flags.Changed("until") && !k.flags.Changed("keep")
}

// delegate hands the command to a keeper, if this process is none. It then returns the command's outcome, which is never nil.
// A container ends with its first process, so there the command itself stays.
func (a *app) delegate(ctx context.Context) error {
	if a.keeper != nil || containerShell() != "" {
		return nil
	}
	return exitWith(runInKeeper(ctx))
}

// kept is a cluster that stays up after the command.
type kept struct {
	runner.Kept
	about, kubectl string
}

// keep has the only run's cluster handed to the app, if the flags ask for that. An error ends the command, as for delegate.
func (a *app) keep(ctx context.Context, flags *keepFlags, runs *runs) error {
	if !flags.wanted() {
		return nil
	}
	job := &runs.Jobs[0]
	job.Options.Keep = func(cluster runner.Kept) {
		versions := job.Plan.Versions()
		a.kept = &kept{Kept: cluster, about: job.Name + " on " + job.Options.Backend.Traits().Name}
		// It is optional, and there is none for a user's own build.
		a.kept.kubectl, _ = job.Options.Binaries.ForHost().Path(ctx, "kubectl", clusters.Release{Version: versions[len(versions)-1]})
	}
	return a.delegate(ctx)
}

// holdCluster says how to reach the kept cluster, lets the command exit with its status, and tears the cluster down when told to.
func (a *app) holdCluster(ctx context.Context, status int) error {
	registered, err := registerKeeper(a.kept.about)
	if err != nil {
		return errors.Join(err, a.kept.Close())
	}
	if ctx.Err() == nil {
		err = a.printText(a.kept.instructions())
	}
	if err == nil && a.keeper != nil && ctx.Err() == nil {
		err = a.keeper.release(status)
	}
	if err == nil {
		<-ctx.Done()
	}
	return unregisterKeeper(registered, errors.Join(err, a.kept.Close(), a.removeTempDirs()))
}

func (k *kept) instructions() string {
	text, stop := "\nThe cluster is still up.\n", fmt.Sprintf("To stop it:\n  switchback stop %d", os.Getpid())
	if shell := containerShell(); shell != "" {
		text = "\nThe cluster is still up, inside the container. In another terminal:\n  " + shell + "\n"
		stop = "To stop it, press Ctrl-C here."
	}
	text += "  export KUBECONFIG=" + shellescape.Quote(k.Kubeconfig) + "\n"
	if k.kubectl != "" {
		text += "  " + shellescape.Quote(k.kubectl) + " get nodes\n"
	}
	return text + stop
}

func (a *app) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stop [ID...]",
		Short: "Stop the clusters that --keep or --until left up",
		Long:  "Stop tears down the kept clusters with the given ids, or else all of yours, and returns when they are gone.",
		Example: `  switchback stop
  switchback stop 4711`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: action(func(ctx context.Context, ids []string) error {
			all := listKeepers()
			for _, id := range ids {
				if !slices.ContainsFunc(all, func(k keeperProcess) bool { return strconv.Itoa(k.ID) == id }) {
					return usagef("no kept cluster has the id %s; %s", id, describeKept(all))
				}
			}
			if len(all) == 0 {
				return a.printText(describeKept(all))
			}
			var errs []error
			for _, k := range all {
				if len(ids) > 0 && !slices.Contains(ids, strconv.Itoa(k.ID)) {
					continue
				}
				err := k.Stop(ctx)
				if err == nil {
					err = a.printf("stopped %d (%s)", k.ID, k.About)
				}
				errs = append(errs, err)
			}
			return errors.Join(errs...)
		}),
	}
}

func describeKept(all []keeperProcess) string {
	if len(all) == 0 {
		return "no cluster is being kept"
	}
	text := "kept, until 'switchback stop':"
	for _, k := range all {
		text += fmt.Sprintf(" %d (%s)", k.ID, k.About)
	}
	return text
}
