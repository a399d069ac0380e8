package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/catalog"
	"github.com/switchback-k8s/switchback/internal/render"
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
	return s
}

// load gives one scenario for each run that the arguments and flags call for.
func (s *selection) load(args []string) ([]*scenario.Scenario, error) {
	options := batch.Vocabulary()
	options.Variant, options.Set = s.variant, map[string]string{}
	for _, assignment := range s.set {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok || name == "" {
			return nil, usagef("--set %s: write name=value, such as --set 'members=[1, 2]'", assignment)
		}
		options.Set[name] = value
	}
	for _, name := range versionParams {
		flag := s.flags.Lookup(name)
		if !flag.Changed {
			continue
		}
		if _, twice := options.Set[name]; twice {
			return nil, usagef("--%s and --set %[1]s=... set the same param: drop one", name)
		}
		options.Set[name] = flag.Value.String()
	}
	scenarios, err := catalog.FindAll(args, options)
	return scenarios, usage(err)
}

func nameOf(sc *scenario.Scenario) string {
	return render.Name(sc.Name, sc.Origin.Variant)
}

// completeScenario offers the shipped names. A shell turns to files when none of them fits.
func completeScenario(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	shipped, err := catalog.List(batch.Vocabulary())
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
