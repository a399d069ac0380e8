package runner

import (
	"cmp"
	"maps"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/switchback-k8s/switchback/internal/evidence"
	"github.com/switchback-k8s/switchback/internal/plan"
	"github.com/switchback-k8s/switchback/internal/scenario"
	"github.com/switchback-k8s/switchback/internal/secrets"
	"github.com/switchback-k8s/switchback/internal/version"
	"github.com/switchback-k8s/switchback/reports"
)

// recordInputs notes what it takes to repeat a run.
func recordInputs(record *evidence.Run, p *plan.Plan, options Options) {
	var err error
	if record.Recipe, err = Recipe(p, options); err != nil {
		record.Notes = append(record.Notes, "reproduce cannot repeat this run: "+err.Error())
	}
	record.Command = cmp.Or(options.Command, command(p.Scenario, options, record.Recipe))
	// A route makes up its scenarios, so the file does not describe them.
	if options.Twin != nil {
		record.Recipe = nil
	}
}

// command spells what repeats the run.
func command(s *scenario.Scenario, options Options, recipe *reports.Recipe) string {
	words := []string{"switchback", "run", s.Origin.Reference}
	flag := func(name, value string) {
		if value != "" {
			words = append(words, "--"+name, value)
		}
	}
	for _, param := range slices.Sorted(maps.Keys(s.Origin.Overrides)) {
		switch value := s.Origin.Overrides[param]; {
		case isWithheld(recipe, param, value):
			flag("set", param+"="+secrets.Mask)
		case param == "from" || param == "to":
			flag(param, value)
		default:
			flag("set", param+"="+value)
		}
	}
	flag("variant", s.Origin.Variant)
	flag("backend", options.Backend.Traits().Name)
	flag("engine", options.Engine)
	flag("node-image", options.Kind.NodeImage)
	flag("kind-config", options.Kind.Config)
	for _, image := range options.Kind.Images {
		flag("load-image", image)
	}
	flag("until", options.Until)
	if options.FailOn == reports.Warning {
		flag("fail-on", string(options.FailOn))
	}
	if options.Replayer != nil {
		words = append(words, "--rollback-check")
	}
	return shellescape.QuoteCommand(words)
}

// isWithheld errs towards yes when there is no recipe to ask.
func isWithheld(r *reports.Recipe, param, value string) bool {
	if r == nil {
		_, err := version.Parse(value)
		return err != nil
	}
	return r.WithheldParams[param] != ""
}
