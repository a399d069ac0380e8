package cli

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

const scenarioArguments = "a scenario's name, a file or a folder; 'switchback list' shows the names"

// versionParams have a flag of their own.
var versionParams = []string{"from", "to"}

// selection holds the flags that turn scenario files into runs.
type selection struct {
	flags   *pflag.FlagSet
	set     []string
	variant string
}

func newSelection(command *cobra.Command) *selection {
	s := &selection{flags: command.Flags()}
	for _, name := range versionParams {
		s.flags.String(name, "", "the `version` that $"+name+" stands for: 1.34.3, 1.34, stable, ci/latest or ./folder")
	}
	s.flags.StringArrayVar(&s.set, "set", nil, "set a param, as `name=value` with the value in YAML; may be repeated")
	s.flags.StringVar(&s.variant, "variant", "", "take only the variant of this `name`")
	completeFlag(command, "variant", nil)
	return s
}

// params gives those that the flags set.
func (s *selection) params() (map[string]string, error) {
	params, err := assignments(s.set)
	if err != nil {
		return nil, err
	}
	for _, name := range versionParams {
		flag := s.flags.Lookup(name)
		if !flag.Changed {
			continue
		}
		if _, twice := params[name]; twice {
			return nil, usagef("--%s and --set %[1]s=... set the same param: drop one", name)
		}
		params[name] = flag.Value.String()
	}
	return params, nil
}

// load gives one scenario for each run that the arguments and flags call for.
func (s *selection) load(args []string) (scenarios []*scenario.Scenario, err error) {
	options := batch.Vocabulary()
	if options.Set, err = s.params(); err != nil {
		return nil, err
	}
	options.Variant = s.variant
	scenarios, err = scenario.FindAll(args, options)
	return scenarios, usage(err)
}

// loadOne is load for a command that follows one path.
func (s *selection) loadOne(arg string) (*scenario.Scenario, error) {
	scenarios, err := s.load([]string{arg})
	if err != nil {
		return nil, err
	}
	if len(scenarios) > 1 {
		return nil, usagef("%s stands for %d runs: name one scenario, and choose a variant with --variant", arg, len(scenarios))
	}
	return scenarios[0], nil
}

func nameOf(sc *scenario.Scenario) string {
	return render.Name(sc.Name, sc.Origin.Variant)
}

// completeScenario offers the shipped names. A shell turns to files when none of them fits.
func completeScenario(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	shipped, err := scenario.Shipped(batch.Vocabulary())
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var names []cobra.Completion
	for _, entry := range indexOf(shipped) {
		if strings.HasPrefix(entry.Name, typed) {
			names = append(names, entry.Name)
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the shipped scenarios",
		Long:    "List shows each shipped scenario under its folder. Either name can be given to run.",
		Example: "  switchback list",
		Args:    cobra.NoArgs,
		RunE: action(func(context.Context, []string) error {
			shipped, err := scenario.Shipped(batch.Vocabulary())
			if err != nil {
				return err
			}
			return render.Index(a.out, indexOf(shipped), a.style)
		}),
	}
}

// indexOf gives one entry for all the variants of a scenario.
func indexOf(scenarios []*scenario.Scenario) (entries []render.Entry) {
	var variants []string
	for i, sc := range scenarios {
		if sc.Origin.Variant != "" {
			variants = append(variants, sc.Origin.Variant)
		}
		if i+1 < len(scenarios) && scenarios[i+1].Name == sc.Name {
			continue
		}
		text := strings.TrimSpace(sc.Description)
		if len(variants) > 0 {
			text += fmt.Sprintf(" Variants: %s.", strings.Join(variants, ", "))
		}
		if len(sc.Requires) > 0 {
			text += fmt.Sprintf(" Requires %s.", strings.Join(sc.Requires, ", "))
		}
		entries, variants = append(entries, render.Entry{Group: path.Dir(sc.Origin.Locate().File), Name: sc.Name, Text: text}), nil
	}
	return entries
}
