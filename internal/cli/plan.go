package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/clusters"
	"github.com/switchback-k8s/switchback/internal/base/version"
	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/run/steps"
	"github.com/switchback-k8s/switchback/internal/scenario/plan"
)

func (a *app) planCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "plan NAME|FILE|DIR...",
		Short: "Print a scenario's numbered steps, and where they leave the skew policy",
		Long: `Plan starts nothing. It takes versions and minors as they are written, so it needs the
network only for stable and ci/latest.`,
		Example: `  switchback plan downgrade
  switchback plan upgrade --from 1.31 --to 1.34`,
		Args:              needs(scenarioArguments),
		ValidArgsFunction: completeScenario,
	}
	chosen := newSelection(command)
	var until string
	command.Flags().StringVar(&until, "until", "", "end the path after the `step` with this id or number")
	command.RunE = action(func(ctx context.Context, args []string) error {
		plans, err := a.planOffline(ctx, chosen, args, until)
		if err != nil {
			return err
		}
		var text strings.Builder
		for _, p := range plans {
			if err := p.Write(&text); err != nil {
				return err
			}
			text.WriteString("\n")
		}
		return a.printText(text.String())
	})
	return command
}

// planOffline plans scenarios without asking whether their versions can be had. It reports the mistakes of all of them.
func (a *app) planOffline(ctx context.Context, chosen *selection, args []string, until string) (plans []*plan.Plan, err error) {
	scenarios, err := chosen.load(args)
	if err != nil {
		return nil, err
	}
	store, err := batch.Store(a.display)
	if err != nil {
		return nil, usage(err)
	}
	inputs := plan.Inputs{Until: until, Title: steps.Title, Resolve: func(text string) (clusters.Release, error) {
		if v, err := version.Parse(text); err == nil {
			return clusters.Release{Version: v.String()}, nil
		}
		return store.Resolve(ctx, text)
	}}
	var failures []error
	for _, sc := range scenarios {
		p, err := plan.Build(sc, inputs)
		plans = append(plans, p)
		// The variants of a file share most of its mistakes.
		if err != nil && !slices.ContainsFunc(failures, func(other error) bool { return other.Error() == err.Error() }) {
			failures = append(failures, err)
		}
	}
	return plans, errors.Join(failures...)
}

func (a *app) validateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "validate NAME|FILE|DIR...",
		Short: "Check scenario files, and report every mistake",
		Long: `Validate loads and plans every variant of each scenario, and starts nothing. It does not
ask whether a version can be fetched.`,
		Example: `  switchback validate rollback.yaml
  switchback validate my-scenarios/ --from 1.32 --to 1.33`,
		Args:              needs(scenarioArguments),
		ValidArgsFunction: completeScenario,
	}
	chosen := newSelection(command)
	command.RunE = action(func(ctx context.Context, args []string) error {
		plans, err := a.planOffline(ctx, chosen, args, "")
		if err != nil {
			return err
		}
		for _, p := range plans {
			if err := a.printf("%s is valid", nameOf(p.Scenario)); err != nil {
				return err
			}
		}
		return nil
	})
	return command
}
