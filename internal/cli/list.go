package cli

import (
	"fmt"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/switchback-k8s/switchback/internal/batch"
	"github.com/switchback-k8s/switchback/internal/report/render"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the shipped scenarios",
		Long:    "List shows each shipped scenario under its folder. Either name can be given to run.",
		Example: "  switchback list",
		Args:    cobra.NoArgs,
		RunE: action(func(*cobra.Command, []string) error {
			shipped, err := scenario.Shipped(batch.Vocabulary())
			if err != nil {
				return err
			}
			return render.Index(a.out, indexOf(shipped), a.style)
		}),
	}
}

// indexOf gives one entry for all the variants of a scenario.
func indexOf(scenarios []*scenario.Scenario) []render.Entry {
	var (
		entries  []render.Entry
		variants []string
	)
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
