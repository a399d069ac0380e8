package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/batch/matrix"
	"github.com/switchback-k8s/switchback/internal/judge"
	"github.com/switchback-k8s/switchback/internal/report/compare"
	"github.com/switchback-k8s/switchback/internal/report/publish"
	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/internal/report/stored"
	"github.com/switchback-k8s/switchback/reports"
)

func (a *app) matrixCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "matrix",
		Short:   "Make a support matrix out of many runs",
		Example: "  switchback matrix run --versions 1.32,1.33,1.34",
	}
	subcommandsOnly(command)
	command.AddCommand(a.matrixRunCommand(), a.matrixLockCommand(), a.matrixMergeCommand(), a.matrixSiteCommand(), a.matrixDiffCommand())
	return command
}

func (a *app) matrixLockCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lock [FILE]",
		Short: "Fix a matrix's cells, versions and sources, for all its shards",
		Long: `Lock works out which cells a matrix has, which release each minor or channel means, and
which source supplies it. It fetches no program. Give the file that it writes to matrix run.`,
		Example: `  switchback matrix lock matrix.yaml
  switchback matrix lock --versions 1.32,1.33,1.34 --output nightly.lock.json`,
		Args: cobra.MaximumNArgs(1),
	}
	output := command.Flags().String("output", "matrix.lock.json", "the `file` to write, or - to print the lock")
	source, runs := newMatrixSource(command), a.newPlans(command)
	command.RunE = action(func(ctx context.Context, args []string) error {
		if *output != "-" {
			if err := publish.CheckLock(*output); err != nil {
				return usageIfForeign(err)
			}
		}
		if err := runs.open(); err != nil {
			return err
		}
		lock, err := source.plan(ctx, runs, args, nil)
		if err != nil {
			return err
		}
		if *output == "-" {
			return a.printJSON(lock)
		}
		errs := []error{publish.Lock(*output, lock)}
		for _, pin := range lock.Pins {
			errs = append(errs, a.printf("%s %s is %s, from %s", pin.Project, pin.Asked, pin.Version, pin.Source))
		}
		if errs[0] == nil {
			errs = append(errs, a.printf("%s locks %s.", *output, render.Count(len(lock.Cells), "cell")))
		}
		return errors.Join(errs...)
	})
	return command
}

// usageIfForeign blames the flags for a place that holds somebody else's file.
func usageIfForeign(err error) error {
	if errors.Is(err, publish.ErrForeign) {
		return usage(err)
	}
	return err
}

func (a *app) matrixMergeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "merge DIR...",
		Short: "Join the shards of a matrix",
		Long: `Merge makes one matrix of the artifacts folders of its shards, or of a folder that holds
them. It refuses shards of different locks. The cells of a missing shard show as not run.

The exit status is as for matrix run.`,
		Example: `  switchback matrix merge shard-1 shard-2 shard-3 --artifacts site
  switchback matrix merge shards --baseline https://example.org/matrix/`,
		Args: needs("the artifacts folders of the shards"),
	}
	var artifacts string
	artifactsFlag(command, &artifacts)
	earlier := baselineFlag(command)
	var policy judge.Policy
	failOnFlag(command, &policy.FailOn, matrixFailOnHelp)
	command.RunE = action(func(ctx context.Context, args []string) error {
		baseline, err := readBaseline(ctx, *earlier)
		if err != nil {
			return err
		}
		parts, skipped, err := matrix.FindShards(args)
		if err != nil {
			return usage(err)
		}
		for _, why := range skipped {
			a.display.Say("Left out: " + why.Error())
		}
		dir := batch.Artifacts(artifacts)
		if slices.ContainsFunc(parts, func(part matrix.ShardDir) bool { return isSameFile(part.Dir, dir) }) {
			return usagef("%s holds a shard, which the merged matrix would overwrite: name another folder with --artifacts", dir)
		}
		joined, err := matrix.Join(parts)
		if err != nil {
			return usage(err)
		}
		if last, err := reports.ReadMatrix(dir); err == nil {
			compare.AddHistory(last, joined)
		}
		if baseline != nil {
			compare.AddHistory(baseline, joined)
		}
		tracker, err := matrix.Merge(joined, parts, dir)
		if err != nil {
			return usageIfForeign(err)
		}
		tracker.Baseline = baseline
		return a.finishMatrix(tracker, dir, policy, nil)
	})
	return command
}

func (a *app) matrixDiffCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say how two matrices differ, and fail on a regression",
		Long: `Diff compares two matrices, each a matrix.json, its folder or its URL. A regression is a
worse verdict, or an error or warning that is new. A path that still fails as it did is none.

The exit status is 1 after a regression, else 3 if a cell of NEW holds no answer, else 0.`,
		Example: `  switchback matrix diff last-night _artifacts`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("diff needs two matrices, the earlier one first")
			}
			return nil
		},
		RunE: action(func(ctx context.Context, args []string) error {
			old, err := stored.Matrix(ctx, args[0])
			if err != nil {
				return usageIfUnreadable(err)
			}
			m, err := stored.Matrix(ctx, args[1])
			if err != nil {
				return usageIfUnreadable(err)
			}
			// What OLD says of its own baseline is not the question.
			for i := range old.Cells {
				old.Cells[i].Change = nil
			}
			m.Baseline = new(compare.Matrices(old, m))
			summary := func(w io.Writer) error { return render.ChangesSummary(w, m) }
			return matrixStatus(m, errors.Join(render.Changes(a.out, m, a.style), publish.StepSummary(summary)))
		}),
	}
}

func baselineFlag(command *cobra.Command) *string {
	return command.Flags().String("baseline", "",
		"an earlier `matrix` to compare with and take the history from: a file, a folder or a URL")
}

// readBaseline gives nil if none is named.
func readBaseline(ctx context.Context, where string) (*reports.Matrix, error) {
	if where == "" {
		return nil, nil
	}
	baseline, err := stored.Matrix(ctx, where)
	return baseline, usageIfUnreadable(err)
}

// usageIfUnreadable blames the argument for a result or a matrix that cannot be read, unless a server is at fault.
func usageIfUnreadable(err error) error {
	if errors.Is(err, stored.ErrUnreachable) {
		return err
	}
	return usage(err)
}

const matrixFailOnHelp = "exit with 1 if a cell has a finding this severe that is not expected or accepted (default: only on a regression)"

// finishMatrix saves a matrix and prints it.
func (a *app) finishMatrix(tracker *matrix.Tracker, dir string, policy judge.Policy, failure error) error {
	m, results := &tracker.Matrix, tracker.Results()
	failure = errors.Join(failure, tracker.Save())
	site := render.NewSite(m, results)
	a.pointOutUnusedNotes(site)
	failure = errors.Join(failure, publish.RunPages(dir, site), publish.StepSummary(site.Summary), a.printSite(site, dir))
	if len(results) == len(m.Cells) {
		failure = errors.Join(failure, a.pointOutLapsed(policy, results))
	}
	failing := slices.DeleteFunc(results, func(r *reports.Result) bool {
		return policy.FailOn == "" ||
			!slices.ContainsFunc(r.Findings, func(f reports.Finding) bool { return !f.Expected && f.Severity.AtLeast(policy.FailOn) })
	})
	if len(failing) > 0 {
		why := fmt.Errorf("--fail-on %s rules out findings of %s", policy.FailOn, render.Count(len(failing), "cell"))
		return &exitError{statusUnexpected, errors.Join(why, failure)}
	}
	return matrixStatus(m, failure)
}

func matrixStatus(m *reports.Matrix, failure error) error {
	some := func(is func(reports.Cell) bool) bool { return slices.ContainsFunc(m.OwnCells(), is) }
	// All the cells of one shard may well be new.
	uncompared := m.Baseline != nil && m.Baseline.Compared == 0 && m.Shard.Count == 0
	switch {
	case some(func(c reports.Cell) bool { return c.Change != nil && c.Change.Regression }):
		return &exitError{statusUnexpected, failure}
	case failure != nil, uncompared, some(func(c reports.Cell) bool { return !c.Conclusive }):
		return &exitError{statusInconclusive, failure}
	}
	return nil
}
