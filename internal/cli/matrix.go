package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/matrix"
	"github.com/switchback-k8s/switchback/internal/render"
	"github.com/switchback-k8s/switchback/reports"
)

func (a *app) matrixCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "matrix",
		Short:   "Make a support matrix out of many runs",
		Example: "  switchback matrix run --versions 1.32,1.33,1.34",
		Args:    cobra.NoArgs,
		// Without a RunE, cobra would answer a misspelt subcommand with the help and status 0.
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(a.matrixRunCommand())
	return command
}

func (a *app) matrixRunCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run --versions A,B,...",
		Short: "Run scenarios over each adjacent pair of versions",
		Long: `Run sets each scenario's params from and to to each adjacent pair of versions. It writes
matrix.json and matrix.md in the artifacts folder after every cell, and prints the table.

A failing path is an answer, so the exit status is 0 when every cell is conclusive.`,
		Example: `  switchback matrix run --versions 1.32,1.33,1.34
  switchback matrix run --versions 1.33.4,1.34.0 --scenarios upgrade,./mine.yaml --parallel 2`,
		Args: cobra.NoArgs,
	}
	versions := command.Flags().StringSlice("versions", nil, "Kubernetes `versions`, oldest first, with commas between them")
	scenarios := command.Flags().StringSlice("scenarios", nil, "`names`, files or folders (default: the shipped scenarios that have a family)")
	runs := a.newRuns(command)
	command.RunE = action(func(command *cobra.Command, _ []string) error {
		pairs, err := matrix.Pairs(*versions)
		if err != nil {
			return usagef("--versions: %w", err)
		}
		if err := runs.open(); err != nil {
			return err
		}
		ledger, err := planMatrix(command.Context(), runs, pairs, *scenarios)
		if err != nil {
			return err
		}
		return a.fillMatrix(command.Context(), runs, ledger)
	})
	return command
}

func planMatrix(ctx context.Context, runs *runs, pairs []matrix.Pair, args []string) (_ *matrix.Ledger, err error) {
	if len(args) == 0 {
		if args, err = matrix.Families(); err != nil {
			return nil, err
		}
	}
	ledger := matrix.NewLedger(runs.options.Artifacts, time.Now())
	for _, pair := range pairs {
		scenarios, err := pair.Scenarios(args, batch.Vocabulary())
		if err != nil {
			return nil, usage(err)
		}
		for _, sc := range scenarios {
			if err := runs.add(ctx, fmt.Sprintf("%s %s → %s", nameOf(sc), pair.From, pair.To), sc); err != nil {
				return nil, err
			}
			job := runs.Jobs[len(runs.Jobs)-1]
			ledger.Add(job.Plan, job.Options.Backend.Traits().Name, pair)
		}
	}
	return ledger, nil
}

func (a *app) fillMatrix(ctx context.Context, runs *runs, ledger *matrix.Ledger) error {
	// An earlier matrix in the folder must not pass for this one, however this one ends.
	if err := ledger.Save(); err != nil {
		return err
	}
	ended := 0
	err := runs.Run(ctx, runs.parallel, func(index int, result *reports.Result, dir string) error {
		ended++
		a.display.Say(fmt.Sprintf("%s: %s (cell %d of %d)", runs.Jobs[index].Name, result.Verdict, ended, len(runs.Jobs)))
		return ledger.Record(index, result, dir)
	})
	ledger.Matrix.Interrupted = ctx.Err() != nil
	a.display.Say("")
	err = errors.Join(err, ledger.Save(), render.MatrixTable(a.out, &ledger.Matrix, a.style), a.printf(""),
		a.printf("%s links to each run's report.", filepath.Join(runs.options.Artifacts, "matrix.md")))
	if err != nil || !ledger.Conclusive() {
		return &exitError{statusInconclusive, err}
	}
	return nil
}
