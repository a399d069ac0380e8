package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/batch/matrix"
	"github.com/switchback-k8s/switchback/internal/report/compare"
	"github.com/switchback-k8s/switchback/internal/report/publish"
	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/internal/run/runner"
	"github.com/switchback-k8s/switchback/reports"
)

// matrixRun holds the flags of matrix run.
type matrixRun struct {
	*runs
	source   *matrixSource
	shard    reports.Shard
	baseline *string
	resume   bool
}

func (a *app) matrixRunCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run [FILE]",
		Short: "Run scenarios over pairs of versions, and publish the matrix",
		Long: `Run sets each scenario's params from and to to each pair of versions. FILE is a matrix file
or a lock; without one, the pairs are the adjacent ones of --versions. After every cell it
writes index.html, matrix.md and matrix.json in the artifacts folder.

A failing path is an answer. The exit status is 1 after a regression against the baseline
or a finding that --fail-on rules out, else 3 if a cell holds no answer, else 0.`,
		Example: `  switchback matrix run --versions 1.32,1.33,1.34
  switchback matrix run matrix.yaml --baseline last-night
  switchback matrix run matrix.lock.json --shard 2/3 --artifacts shard-2 --resume`,
		Args: cobra.MaximumNArgs(1),
	}
	m := &matrixRun{runs: a.newRuns(command), source: newMatrixSource(command), baseline: baselineFlag(command)}
	m.parallelFlag(command, batch.Auto)
	policyFlags(command, &m.options.Policy, matrixFailOnHelp)
	shardFlag(command, &m.shard, "cells")
	command.Flags().BoolVar(&m.resume, "resume", false,
		"keep the answers that the matrix in the artifacts folder has, and run only the rest")
	command.RunE = action(func(ctx context.Context, args []string) error {
		tracker, err := m.prepare(ctx, args)
		if err != nil {
			return err
		}
		// An earlier matrix in the folder must not pass for this one, however this one ends.
		if err := tracker.Save(); err != nil {
			return usageIfForeign(err)
		}
		return a.finishMatrix(tracker, m.options.Artifacts, m.options.Policy, m.fill(ctx, tracker))
	})
	return command
}

// prepare plans every cell, and starts a tracker with what earlier matrices have to add.
func (m *matrixRun) prepare(ctx context.Context, args []string) (*matrix.Tracker, error) {
	m.options.InMatrix = true
	if err := m.open(); err != nil {
		return nil, err
	}
	m.Display.Brief()
	baseline, err := readBaseline(ctx, *m.baseline)
	if err != nil {
		return nil, err
	}
	target := filepath.Join(m.options.Artifacts, "matrix.json")
	if err := publish.CheckMatrix(m.options.Artifacts, &reports.Matrix{}); err != nil {
		if _, _, unread := matrix.Read(target); unread == nil {
			return nil, usagef("the results would overwrite %s, which says what to run: rename it, or give another --artifacts", target)
		}
		return nil, usageIfForeign(err)
	}
	earlier, err := reports.ReadMatrix(target)
	if m.resume && err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, usagef("cannot resume: %w", err)
	}
	resuming := m.resume && earlier != nil
	var pins []reports.Pin
	if resuming {
		pins = earlier.Pins
	}
	lock, err := m.source.plan(ctx, m.runs, args, pins)
	if err != nil {
		return nil, err
	}
	if earlier != nil && isOtherShard(earlier, lock, m.shard) {
		return nil, usagef("%s holds shard %s, which this one would overwrite: give each shard its own --artifacts",
			m.options.Artifacts, earlier.Shard)
	}
	cells, err := m.pin(lock)
	if err != nil {
		return nil, err
	}
	tracker := matrix.NewTracker(m.options.Artifacts, time.Now(), lock, cells, m.shard)
	if resuming {
		if err := tracker.Resume(earlier); err != nil {
			return nil, err
		}
	} else if earlier != nil {
		compare.AddHistory(earlier, &tracker.Matrix)
	}
	if tracker.Baseline = baseline; baseline != nil {
		compare.AddHistory(baseline, &tracker.Matrix)
	}
	return tracker, nil
}

// isOtherShard reports whether a matrix is another part of the same split of a lock.
func isOtherShard(m *reports.Matrix, lock *reports.Lock, own reports.Shard) bool {
	return own.Count > 0 && m.Shard.Count == own.Count && m.Shard != own && m.Lock == lock.Digest()
}

// pin holds the jobs to a lock. A matrix that is all run here may still turn to another source when one fails.
func (m *matrixRun) pin(lock *reports.Lock) ([]matrix.Planned, error) {
	view := m.options.Binaries.Like
	if m.source.locked || m.shard.Count > 0 {
		view = m.options.Binaries.Locked
	}
	store, err := view(lock.Pins)
	if err != nil {
		return nil, usage(err)
	}
	cells := make([]matrix.Planned, len(m.Jobs))
	for i, job := range m.Jobs {
		m.Jobs[i].Options.Binaries = store
		command := runner.CommandLine(job.Plan, job.Options, "run", job.Plan.Scenario.Origin.Reference)
		cells[i] = matrix.Planned{Plan: job.Plan, Policy: job.Options.Policy, Command: command}
		// A recipe that cannot be had becomes a note in the run's result.
		if r, err := runner.Recipe(job.Plan, job.Options); err == nil {
			cells[i].Recipe = r
		}
	}
	return cells, nil
}

func (m *matrixRun) fill(ctx context.Context, tracker *matrix.Tracker) error {
	numbers, pending := tracker.Pending(), batch.Batch{Display: m.Display}
	for _, number := range numbers {
		pending.Jobs = append(pending.Jobs, m.Jobs[number])
	}
	if own := len(tracker.Matrix.OwnCells()); len(numbers) < own {
		m.Display.Say(fmt.Sprintf("resuming: %d of %s already answered", own-len(numbers), render.Count(own, "cell")))
	}
	ended := 0
	err := pending.Run(ctx, m.parallel, func(index int, result *reports.Result, dir string) error {
		ended++
		m.Display.Say(fmt.Sprintf("%s: %s (cell %d of %d)", pending.Jobs[index].Name, render.Outcome(result), ended, len(numbers)))
		return tracker.Record(numbers[index], result, dir)
	})
	tracker.Matrix.Interrupted = ctx.Err() != nil
	m.Display.Say("")
	return err
}
