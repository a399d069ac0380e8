package matrix

import (
	"fmt"
	"slices"

	"github.com/switchback-k8s/switchback/internal/catalog"
	"github.com/switchback-k8s/switchback/internal/scenario"
)

// familyLabel marks the shipped scenarios that a matrix runs unless others are named.
const familyLabel = "family"

// Families names the shipped scenarios that belong to a family.
func Families() ([]string, error) {
	shipped, err := catalog.List(scenario.Options{})
	if err != nil {
		return nil, err
	}
	var names []string
	for _, sc := range shipped {
		if sc.Labels[familyLabel] != "" {
			names = append(names, sc.Name)
		}
	}
	return slices.Compact(names), nil
}

// Scenarios loads what args name, with the params from and to set to the pair.
// A scenario that lacks either is an error, because its cells would not be about their columns.
func (p Pair) Scenarios(args []string, o scenario.Options) ([]*scenario.Scenario, error) {
	o.Set = map[string]string{"from": p.From, "to": p.To}
	scenarios, err := catalog.FindAll(args, o)
	if err != nil {
		return nil, err
	}
	for _, sc := range scenarios {
		for _, name := range []string{"from", "to"} {
			if _, declared := sc.Params[name]; !declared {
				return nil, fmt.Errorf("scenario %s has no param %q, which a matrix sets: declare it, or leave the scenario out", sc.Name, name)
			}
		}
	}
	return scenarios, nil
}
