package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend"
	"github.com/switchback-k8s/switchback/internal/backend/binaries"
	"github.com/switchback-k8s/switchback/internal/base/build"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/batch/gates"
	"github.com/switchback-k8s/switchback/internal/batch/matrix"
	"github.com/switchback-k8s/switchback/internal/report/publish"
	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/internal/run/lab"
	"github.com/switchback-k8s/switchback/reports"
)

// gatesRun holds the flags of gates.
type gatesRun struct {
	*app
	named           []string
	from, artifacts string
	shard           reports.Shard
	resume          bool
}

func (a *app) gatesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "gates VERSION",
		Short: "Test each feature gate's being switched off, and rolled back",
		Long: `Gates lists the feature gates of a version, and finds the fields, values and APIs of each by
comparing an apiserver that has it on with one that has it off. It takes objects that use
them through on, off and on, and through an upgrade, a downgrade and an upgrade. It prints a
table, and for one gate a paragraph for its readiness review. After every gate it writes
gates.json and gates.md in the artifacts folder.

A gate that fails is an answer. The exit status is 3 if a gate has none, else 0.`,
		Example: `  switchback gates 1.34 --gate PodLevelResources
  switchback gates 1.34.3 --from 1.33.4 --shard 2/3 --artifacts shards/2 --resume`,
		Args:              cobra.MatchAll(needs("a Kubernetes version, such as 1.34"), cobra.MaximumNArgs(1)),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	g, flags := &gatesRun{app: a}, command.Flags()
	flags.StringSliceVar(&g.named, "gate", nil, "test only the gates of these `names`")
	flags.StringVar(&g.from, "from", "", "the `version` to upgrade from and downgrade to (default: the minor before)")
	flags.BoolVar(&g.resume, "resume", false, "keep the answers that the table in the artifacts folder has, and run only the rest")
	shardFlag(command, &g.shard, "gates")
	artifactsFlag(command, &g.artifacts)
	command.RunE = action(func(ctx context.Context, args []string) error { return g.run(ctx, args[0]) })
	command.AddCommand(a.gatesMergeCommand())
	return command
}

func shardFlag(command *cobra.Command, shard *reports.Shard, of string) {
	command.Flags().Func("shard", "run only the part `I/N` of the "+of+", with I from 1 to N", func(text string) (err error) {
		*shard, err = matrix.ParseShard(text)
		return err
	})
}

func (g *gatesRun) run(ctx context.Context, asked string) error {
	g.artifacts = batch.Artifacts(g.artifacts)
	for _, text := range slices.DeleteFunc([]string{asked, g.from}, func(text string) bool { return text == "" }) {
		if _, err := version.ParseSpec(text); err != nil {
			return usage(err)
		}
	}
	store, err := batch.Store(g.display)
	if err != nil {
		return usage(err)
	}
	task := g.display.Start("gates " + asked)
	defer task.End()
	study := &gates.Study{Lab: &lab.Lab{Replayer: backend.Replayer(), Binary: store.Get, CacheDir: store.CacheDir()}, Progress: task.Detail}
	table, err := g.plan(ctx, store, study, asked)
	if err == nil {
		err = g.takeOver(table)
	}
	if err != nil {
		return err
	}
	// An earlier table in the folder must not pass for this one, however this one ends.
	if err := publish.Gates(g.artifacts, table); err != nil {
		return usageIfForeign(err)
	}
	failure := study.Run(ctx, table, func(gate reports.Gate) error {
		left := slices.DeleteFunc(slices.Clone(table.Gates), reports.Gate.Answered)
		g.display.Say(fmt.Sprintf("%s: %s (%d of %d left)", gate.Name, gate.Toggle.Verdict, len(left), len(table.Gates)))
		return publish.Gates(g.artifacts, table)
	})
	task.End()
	return g.reportGates(table, g.artifacts, failure)
}

// plan finds the versions and the gates, and returns a table in which none has run.
func (g *gatesRun) plan(ctx context.Context, store *binaries.Store, study *gates.Study, asked string) (_ *reports.GateTable, err error) {
	if study.Release, err = store.Resolve(ctx, asked); err != nil {
		return nil, err
	}
	own := version.MustParse(study.Release.Version)
	if g.from == "" {
		g.from = fmt.Sprintf("%d.%d", own.Major, own.Minor-1)
	}
	if study.Previous, err = store.Resolve(ctx, g.from); err != nil {
		return nil, fmt.Errorf("find the version to downgrade to (--from names one): %w", err)
	}
	if version.MustParse(study.Previous.Version).Compare(own) > 0 {
		return nil, usagef("--from %s is later than %s: give an earlier version", g.from, asked)
	}
	table := &reports.GateTable{
		APIVersion: reports.APIVersion, Kind: "GateTable", Version: study.Release.Version, Previous: study.Previous.Version,
		Switchback: build.Version(), Started: time.Now().UTC().Truncate(time.Second), Shard: g.shard,
	}
	if study.All, err = gates.List(ctx, study.Lab, study.Release); err != nil {
		return nil, err
	}
	if table.Gates, err = gates.Choose(study.All, g.named, g.shard); err != nil {
		return nil, usage(err)
	}
	for _, release := range []clusters.Release{study.Release, study.Previous} {
		b, err := store.Get(ctx, "kube-apiserver", release)
		if err != nil {
			return nil, err
		}
		table.Binaries = append(table.Binaries, reports.Binary{Program: b.Program, Version: b.Version, Source: b.Source, Digest: b.Digest})
	}
	return table, nil
}

// takeOver looks at the table that the artifacts folder already has.
func (g *gatesRun) takeOver(table *reports.GateTable) error {
	earlier, err := reports.ReadGateTable(filepath.Join(g.artifacts, "gates.json"))
	switch {
	case err != nil && g.resume && !errors.Is(err, fs.ErrNotExist):
		return usagef("cannot resume: %w", err)
	case err != nil:
	case g.shard.Count > 0 && earlier.Shard.Count == g.shard.Count && earlier.Shard != g.shard:
		return usagef("%s holds shard %s, which this one would overwrite: give each shard its own --artifacts", g.artifacts, earlier.Shard)
	case g.resume:
		kept := gates.Resume(table, earlier)
		g.display.Say(fmt.Sprintf("resuming: %d of %s already answered", kept, render.Count(len(table.Gates), "gate")))
	}
	return nil
}

func (a *app) gatesMergeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "merge FOLDER...",
		Short: "Join the shards of a table of gates",
		Long: `Merge reads the folders that gates --shard wrote, or a folder of them, and writes the whole
table in the artifacts folder. The exit status is 3 if a shard or an answer is missing.`,
		Example: "  switchback gates merge shards --artifacts whole",
		Args:    needs("the folders of the shards"),
	}
	var artifacts string
	artifactsFlag(command, &artifacts)
	command.RunE = action(func(_ context.Context, args []string) error {
		table, err := gates.Merge(args)
		if err != nil {
			return usage(err)
		}
		if err := publish.Gates(batch.Artifacts(artifacts), table); err != nil {
			return usageIfForeign(err)
		}
		return a.reportGates(table, batch.Artifacts(artifacts), nil)
	})
	return command
}

func (a *app) reportGates(table *reports.GateTable, artifacts string, failure error) error {
	a.display.Say("")
	return statusOfSearch(gates.Conclusive(table), errors.Join(failure, render.GateTable(a.out, table, a.style), a.printf(""),
		a.printf("%s has each gate's paragraph, and gates.json its objects.", filepath.Join(artifacts, "gates.md"))))
}
