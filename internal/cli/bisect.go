package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/internal/base/suggest"
	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/batch/bisect"
	"github.com/switchback-k8s/switchback/internal/batch/matrix"
	"github.com/switchback-k8s/switchback/internal/judge/rules"
	"github.com/switchback-k8s/switchback/internal/report/publish"
	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/reports"
)

// bisectOptions holds the flags of bisect.
type bisectOptions struct {
	*runs
	chosen   *selection
	versions []string
	param    string
	target   bisect.Target
}

func (a *app) bisectCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "bisect NAME|FILE --versions A,B,...",
		Short: "Find the version at which a finding appears or disappears",
		Long: `Bisect runs a scenario with one param at the first and at the last of the versions. For each
error or warning that only one of the two has, it halves the list until it has found the
first version that differs. It passes over a version whose run cannot tell, and writes
bisect.json in the artifacts folder.

The exit status is 0 if the answer is whole, and otherwise 3.`,
		Example: `  switchback bisect upgrade --from 1.33.4 --versions 1.34.0,1.34.3
  switchback bisect downgrade --from 1.33.4 --versions 1.34.0,1.34.3 --rule objects/restarted --kind StatefulSet`,
		Args:              cobra.MatchAll(needs(scenarioArguments), cobra.MaximumNArgs(1)),
		ValidArgsFunction: completeScenario,
	}
	b := &bisectOptions{runs: a.newRuns(command), chosen: newSelection(command)}
	flags := command.Flags()
	flags.StringSliceVar(&b.versions, "versions", nil, "the `versions` to search, oldest first, with commas between them")
	flags.StringVar(&b.param, "param", "", "the `name` of the param that takes them (default: to, or from if --to is given)")
	flags.StringVar(&b.target.Rule, "rule", "", "look only for the findings of this `rule`, or of a group such as storage")
	completeFlag(command, "rule", rules.Names())
	flags.StringVar(&b.target.Kind, "kind", "", "look only for findings about objects of this `kind`")
	flags.StringVar(&b.target.Namespace, "namespace", "", "look only for findings about objects in this `namespace`")
	flags.StringVar(&b.target.Name, "name", "", "look only for findings about objects of this `name`")
	command.RunE = action(func(ctx context.Context, args []string) error {
		if err := errors.Join(b.check(), b.open()); err != nil {
			return err
		}
		if err := publish.CheckBisection(b.options.Artifacts); err != nil {
			return usageIfForeign(err)
		}
		if err := b.plan(ctx, args[0]); err != nil {
			return err
		}
		try := func(index int) (*reports.Result, string, error) { return b.try(ctx, index) }
		found, err := bisect.Search(b.versions, b.target, try)
		found.Scenario, found.Param = nameOf(b.Jobs[0].Plan.Scenario), b.param
		a.display.Say("")
		err = errors.Join(err, publish.Bisection(b.options.Artifacts, found), render.Bisection(a.out, found, a.style))
		return statusOfSearch(found.Conclusive, err)
	})
	return command
}

func (b *bisectOptions) check() (err error) {
	if b.versions, err = matrix.Ordered(b.versions); err != nil {
		return usagef("--versions: %w", err)
	}
	rule := b.target.Rule
	if !slices.ContainsFunc(rules.Names(), b.target.MatchesRule) {
		return usagef("--rule: unknown rule %q%s", rule, suggest.Try(rule, rules.Names()))
	}
	if b.param == "" {
		if b.param = "to"; b.chosen.flags.Changed("to") {
			b.param = "from"
		}
	}
	given, err := b.chosen.params()
	if _, twice := given[b.param]; twice {
		return usagef("--versions sets the param %q, and so does another flag: drop that one", b.param)
	}
	return err
}

// plan adds a job for every version, so that none turns out to be missing after an hour.
func (b *bisectOptions) plan(ctx context.Context, arg string) error {
	set := b.chosen.set
	for _, version := range b.versions {
		b.chosen.set = append(slices.Clone(set), b.param+"="+version)
		sc, err := b.chosen.loadOne(arg)
		if err != nil {
			return err
		}
		if err := b.add(ctx, fmt.Sprintf("%s with %s %s", nameOf(sc), b.param, version), sc); err != nil {
			return err
		}
	}
	return nil
}

func (b *bisectOptions) try(ctx context.Context, index int) (result *reports.Result, folder string, err error) {
	one := batch.Batch{Display: b.Display, Jobs: b.Jobs[index : index+1]}
	err = one.Run(ctx, 1, func(_ int, ended *reports.Result, dir string) (err error) {
		b.Display.Say(fmt.Sprintf("%s: %s", one.Jobs[0].Name, ended.Verdict))
		result = ended
		folder, err = matrix.Relative(b.options.Artifacts, dir)
		return err
	})
	return result, folder, errors.Join(err, context.Cause(ctx))
}
