package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/internal/backend"
	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/run/runner"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// runs is a batch, with the flags of the commands that make one.
type runs struct {
	batch.Batch
	backends      backendFlags
	parallel      int
	rollbackCheck bool
	// starts is whether the command goes on from plans to clusters.
	starts bool
	// options holds what all the runs share.
	options runner.Options
}

// newPlans is for a command that only plans.
func (a *app) newPlans(command *cobra.Command) *runs {
	r := &runs{Batch: batch.Batch{Display: a.display}, parallel: 1}
	r.backends.registerChoice(command)
	command.Flags().BoolVar(&r.rollbackCheck, "rollback-check", false,
		"find the step after which there is no way back to the earlier version")
	return r
}

func (a *app) newRuns(command *cobra.Command) *runs {
	r := a.newPlans(command)
	r.starts = true
	r.backends.registerSetup(command)
	artifactsFlag(command, &r.options.Artifacts)
	r.twinFlag(command)
	command.Flags().BoolVar(&r.options.EmbedInputs, "embed-inputs", false,
		"record your files and the values of params in the results, with any secrets in them (default: names and digests)")
	command.Flags().BoolVar(&r.backends.inContainer, "in-container", false,
		"run the local backend inside Switchback's image (default: only off Linux)")
	return r
}

func (r *runs) twinFlag(command *cobra.Command) {
	command.Flags().BoolVar(&r.FreshTwins, "fresh-twin", false, "build each twin anew, even if the cache holds it")
}

func (r *runs) parallelFlag(command *cobra.Command, preset parallelism) {
	r.parallel = int(preset)
	command.Flags().Var((*parallelism)(&r.parallel), "parallel",
		"how many runs to make at a time; auto suits this machine's cores and memory")
}

// open checks the flags and the environment, and completes the options.
func (r *runs) open() (err error) {
	if r.rollbackCheck {
		r.options.Replayer = backend.Replayer()
	}
	r.options.Artifacts = batch.Artifacts(r.options.Artifacts)
	r.options.Binaries, err = batch.Store(r.Display)
	return usage(err)
}

// add plans a run on the backend that the flags choose, or else on the one that suits it.
func (r *runs) add(ctx context.Context, name string, sc *scenario.Scenario) error {
	forced, err := r.backends.forced()
	if err != nil {
		return err
	}
	return r.addOn(ctx, cmp.Or(forced, backend.Default(sc.Requires)), name, sc)
}

// addOn plans a run. The runner refuses a backend that cannot meet the scenario's requirements.
func (r *runs) addOn(ctx context.Context, backendName, name string, sc *scenario.Scenario) (err error) {
	if err := r.checkContainer(backendName); err != nil {
		return err
	}
	options := r.options
	if options.Backend, err = r.backends.named(backendName); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return r.Add(ctx, name, sc, options)
}
