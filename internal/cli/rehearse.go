package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/backend"
	"github.com/switchback-k8s/switchback/internal/base/files"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/batch/rehearsal"
	"github.com/switchback-k8s/switchback/internal/run/lab"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/snapshot/seed"
	"github.com/switchback-k8s/switchback/reports"
)

// rehearseOptions holds the flags of rehearse.
type rehearseOptions struct {
	*app
	runs      *runs
	keepFlags *keepFlags
	path      rehearsal.Path
	from, to  string
	gates     map[string]string
	print     bool
	source    *sourceFlags
	rollout   rehearsal.Rollout
	skipNodes bool
}

func (a *app) rehearseCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rehearse {--kubeconfig FILE | SNAPSHOT | EXPORT | DUMP}",
		Short: "Try an upgrade, a node rollout and the rollback on a private copy of a real cluster",
		Long: `Rehearse starts the real control plane on a copy of a cluster, takes it up through every minor
to --to, writes every object again, replaces every node, and goes back. It tries the way back
both before and after that rewrite. With a lower --to it only goes down.

It reads the cluster through --kubeconfig, with GETs alone. Or it takes an etcd snapshot, a file
from export, or a file or folder with the output of kubectl get -o yaml or json.

The copy can reach no webhook, aggregated API, node or KMS. What it could therefore not judge
is named, and what was wrong before the first step is listed apart.

The exit status is 1 for an error or if there is no way back, and otherwise as for run.`,
		Example: `  switchback rehearse --kubeconfig ~/.kube/config --context prod --to 1.35
  switchback rehearse dump/ --from 1.34 --to 1.35 --max-surge 0
  switchback rehearse backup.db.gz --from 1.32.3 --to 1.34 --encryption-config encryption.yaml`,
		Args: cobra.MaximumNArgs(1),
	}
	r := &rehearseOptions{app: a, runs: &runs{Batch: batch.Batch{Display: a.display}, parallel: 1, starts: true, rollbackCheck: true}}
	flags := command.Flags()
	flags.StringVar(&r.from, "from", "", "the `version` that the cluster runs (default: found in the data)")
	flags.StringVar(&r.to, "to", "", "the `version` to go to (default: the next minor)")
	flags.StringVar(&r.path.EncryptionConfig, "encryption-config", "", "the apiserver's EncryptionConfiguration `file`")
	flags.StringToStringVar(&r.gates, "feature-gates", nil, "the cluster's feature gates, as `Name=true,...`")
	flags.StringToStringVar(&r.path.Given.RuntimeConfig, "runtime-config", nil,
		"the apiserver's runtime config, as `group/version=true,...`")
	flags.StringVar(&r.path.ServiceRange, "service-range", "", "the apiserver's --service-cluster-ip-`range` (default: found in the data)")
	flags.StringToStringVar(&r.path.Deadlines, "deadlines", nil, "a scenario's deadlines, as `start=10m,settle=10m`")
	flags.BoolVar(&r.print, "print-scenario", false, "print the scenario, to change it and give it to run, and rehearse nothing")
	flags.StringVar(&r.path.AuditLog, "audit-log", "", "the cluster's audit log, a `file` that names the clients of removed APIs")
	flags.StringVar(&r.rollout.MaxSurge, "max-surge", "",
		"how many new `nodes` join a pool before old ones are drained, or a share such as 25% (default 1)")
	flags.StringVar(&r.rollout.MaxUnavailable, "max-unavailable", "",
		"how many more `nodes` are drained at once (default 0, or 1 with no surge)")
	flags.StringVar(&r.rollout.PoolLabel, "pool-label", "", "the `label` that holds a node's pool (default: that of its provider)")
	flags.BoolVar(&r.rollout.InPlace, "in-place", false, "drain each node and bring the same one back, as kubeadm does")
	flags.BoolVar(&r.skipNodes, "skip-nodes", false, "leave out the node rollout")
	r.source = newSourceFlags(command)
	policyFlags(command, &r.runs.options.Policy, failOnHelp)
	prefixFlag(command, &r.path.Prefix)
	artifactsFlag(command, &r.runs.options.Artifacts)
	r.runs.twinFlag(command)
	r.keepFlags = newKeepFlags(command, &r.runs.options.Until)
	command.RunE = action(func(ctx context.Context, args []string) error {
		if (len(args) == 1) == (r.source.Kubeconfig != "") {
			return usagef("give either --kubeconfig, or an etcd snapshot, an export or a dump")
		} else if len(args) == 1 {
			r.path.Snapshot = args[0]
		}
		return r.run(ctx)
	})
	return command
}

func (r *rehearseOptions) run(ctx context.Context) error {
	if err := cmp.Or(r.checkFlags(), r.checkRollout(), r.source.check(), r.runs.open()); err != nil {
		return err
	}
	r.runs.starts = !r.print
	if err := r.runs.checkContainer(backend.ForSnapshots()); err != nil && r.source.Kubeconfig != "" {
		return usagef("the copy runs in a container, which lacks your credentials: run switchback export, and rehearse its file")
	} else if err != nil {
		return err
	}
	if err := r.read(ctx); err != nil {
		return err
	}
	text, err := r.write(ctx)
	if err != nil {
		return err
	}
	if r.print {
		return r.printText(string(text))
	}
	if err := r.plan(ctx, text); err != nil {
		return err
	}
	if err := r.keep(ctx, r.keepFlags, r.runs); err != nil {
		return err
	}
	results, err := r.runAndSummarise(ctx, r.runs)
	if len(results) > 0 && !results[0].Interrupted && results[0].Rollback.Possible == reports.No {
		return &exitError{statusUnexpected, err}
	}
	return statusOf(results, err)
}

func (r *rehearseOptions) checkFlags() error {
	for name, text := range map[string]string{"from": r.from, "to": r.to} {
		if _, err := version.ParseSpec(text); text != "" && err != nil {
			return usagef("--%s: %w", name, err)
		}
	}
	if err := scenario.CheckServiceRange(r.path.ServiceRange); r.path.ServiceRange != "" && err != nil {
		return usagef("--service-range: %w", err)
	}
	r.path.Given.FeatureGates = map[string]bool{}
	for name, text := range r.gates {
		on, err := strconv.ParseBool(text)
		if err != nil {
			return usagef("--feature-gates %s=%s: give true or false", name, text)
		}
		r.path.Given.FeatureGates[name] = on
	}
	return nil
}

func (r *rehearseOptions) checkRollout() error {
	for name, text := range map[string]string{"max-surge": r.rollout.MaxSurge, "max-unavailable": r.rollout.MaxUnavailable} {
		if err := scenario.CheckShare(text); text != "" && err != nil {
			return usagef("--%s: %w", name, err)
		}
	}
	switch {
	case r.skipNodes && r.rollout != (rehearsal.Rollout{}):
		return usagef("--skip-nodes leaves out the rollout that the other flags describe: keep one or the other")
	case r.rollout.InPlace && r.rollout.MaxSurge != "":
		return usagef("no node joins an upgrade --in-place: give --max-unavailable, not --max-surge")
	case !r.skipNodes:
		r.path.Rollout = &r.rollout
	}
	return nil
}

// read saves the cluster of --kubeconfig in a working folder, from where it is taken as any export is.
func (r *rehearseOptions) read(ctx context.Context) error {
	if r.source.Kubeconfig == "" {
		return nil
	} else if r.print {
		return usagef("a scenario names a file: run switchback export, and give its file in place of --kubeconfig")
	}
	dir, err := files.NewWorkDir("export")
	if err != nil {
		return err
	}
	r.tempDirs, r.path.Snapshot, r.runs.options.NoRecipe = append(r.tempDirs, dir), dir.Join("cluster.json"), true
	return r.export(ctx, r.source.Source, r.path.Snapshot)
}

// infer takes the feature gates and APIs over from the cluster, unless the copy is to start at another minor.
func (r *rehearseOptions) infer(ctx context.Context, loaded *seed.Seed) error {
	store := r.runs.options.Binaries
	if found, _ := loaded.Version(); loaded.Shown.Version != "" && !sameMinor(found, r.path.From.Version) || len(loaded.Shown.Served) == 0 {
		return nil
	}
	var releases []clusters.Release
	for _, stop := range r.path.Stops() {
		release, err := store.Resolve(ctx, stop)
		if err != nil {
			return err
		}
		releases = append(releases, release)
	}
	etcd := clusters.Release{Version: version.EtcdFor(version.MustParse(r.path.From.Version)).String()}
	bench := &lab.Lab{Replayer: backend.Replayer(), Binary: store.Get, Etcd: etcd}
	inferred, unjudged, err := rehearsal.Infer(ctx, bench, loaded.Shown, releases)
	r.path.Inferred, loaded.Summary.Unjudged = inferred, append(loaded.Summary.Unjudged, unjudged...)
	if first := inferred[0]; len(first.FeatureGates)+len(first.RuntimeConfig) > 0 {
		own := lab.Side{Release: r.path.From,
			Settings: clusters.Settings{FeatureGates: first.FeatureGates, RuntimeConfig: first.RuntimeConfig}}
		r.display.Say("The cluster differs from the defaults, so the copy starts as " + own.Name(lab.Side{}) + ".")
	}
	return err
}

func sameMinor(a, b string) bool {
	return a != "" && version.MustParse(a).Series() == version.MustParse(b).Series()
}

// write reads the snapshot, settles the versions, and returns the scenario.
func (r *rehearseOptions) write(ctx context.Context) ([]byte, error) {
	task := r.display.Start("reading " + filepath.Base(r.path.Snapshot))
	defer task.End()
	loaded, err := seed.Load(ctx, r.path.Options)
	if err != nil {
		return nil, err
	}
	r.runs.options.Original = &loaded.Original
	if r.path.From, err = r.startVersion(ctx, loaded); err != nil {
		return nil, err
	}
	from := version.MustParse(r.path.From.Version)
	if r.path.To, err = r.runs.options.Binaries.Resolve(ctx, cmp.Or(r.to, fmt.Sprintf("%d.%d", from.Major, from.Minor+1))); err != nil {
		return nil, err
	}
	if err := makeAbsolute(&r.path.Snapshot, &r.path.EncryptionConfig, &r.path.AuditLog); err != nil {
		return nil, err
	}
	if err := r.infer(ctx, loaded); err != nil {
		return nil, err
	}
	text, err := r.path.Scenario()
	return text, usage(err)
}

// startVersion falls back on another patch if the cluster's own is not to be had, and says what it took.
func (r *rehearseOptions) startVersion(ctx context.Context, loaded *seed.Seed) (clusters.Release, error) {
	store := r.runs.options.Binaries
	found, clue := loaded.Version()
	switch {
	case r.from != "":
		release, err := store.Resolve(ctx, r.from)
		if err == nil && found != "" && !sameMinor(found, release.Version) {
			r.display.Say(fmt.Sprintf("--from is %s, but the cluster looks like %s, going by %s", release.Version, found, clue))
		}
		return release, err
	case found == "":
		return clusters.Release{}, usagef("%s does not say which version its cluster runs: give --from", r.path.Snapshot)
	}
	release, err := store.Resolve(ctx, found)
	if err != nil {
		release, err = store.Resolve(ctx, version.MustParse(found).Series().String())
	}
	if err == nil {
		r.display.Say(fmt.Sprintf("The cluster runs %s, going by %s. Starting from %s; --from changes that.", found, clue, release.Version))
	}
	return release, err
}

// plan takes the scenario the way of any other, through a file, so that reproduce can repeat it.
func (r *rehearseOptions) plan(ctx context.Context, text []byte) error {
	scenarios, err := r.loadText(rehearsal.Name, text, batch.Vocabulary())
	if err != nil {
		return err
	}
	// The scenario exists nowhere else, and holds only what the flags say. The snapshot and its keys are never embedded.
	r.runs.options.EmbedInputs = true
	r.runs.options.Command = shellescape.QuoteCommand(append([]string{"switchback"}, os.Args[1:]...))
	return r.runs.addOn(ctx, backend.ForSnapshots(), rehearsal.Name, scenarios[0])
}
