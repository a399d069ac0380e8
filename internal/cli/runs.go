package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/runner"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// runs is a batch, with the flags of the commands that make one.
type runs struct {
	batch.Batch
	backends      backendFlags
	parallel      int
	rollbackCheck bool
	// options holds what all the runs share.
	options runner.Options
}

func (a *app) newRuns(command *cobra.Command) *runs {
	r := &runs{Batch: batch.Batch{Display: a.display}}
	r.backends.register(command)
	flags := command.Flags()
	flags.StringVar(&r.options.Artifacts, "artifacts", "", "`folder` for results and logs (default: $ARTIFACTS, or _artifacts)")
	flags.IntVar(&r.parallel, "parallel", 1, "how many clusters to run at a time")
	flags.BoolVar(&r.rollbackCheck, "rollback-check", false, "find the step after which there is no way back to the earlier version")
	return r
}

// open checks the flags and the environment, and completes the options.
func (r *runs) open() (err error) {
	if r.parallel < 1 {
		return usagef("--parallel is %d: give 1 or more", r.parallel)
	}
	if r.rollbackCheck {
		r.options.Replayer = replayer()
	}
	r.options.Artifacts, r.options.Flags = batch.Artifacts(r.options.Artifacts), r.backends.repeat()
	r.options.Binaries, err = batch.Store(r.Display)
	return usage(err)
}

// add plans a run on the backend that suits it.
func (r *runs) add(ctx context.Context, name string, sc *scenario.Scenario) (err error) {
	options := r.options
	if options.Backend, err = r.backends.choose(sc.Requires); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return r.Add(ctx, name, sc, options)
}
